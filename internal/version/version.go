package version

// Number is that of the release. It names the archives of "make dist", and a release's tag is "v" and then this.
const Number = "0.1.0"
