package bytesize

// Buffer returns n bytes of any content. They are those of old if that has room, so a loop can go on with one buffer.
func Buffer(old []byte, n int) []byte {
	if cap(old) < n {
		return make([]byte, n)
	}
	return old[:n]
}
