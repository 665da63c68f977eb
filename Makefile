CUDA_HOME ?= /usr/local/cuda

# NVIDIA's installer puts the headers under include, and conda under targets/*/include.
toolkit := $(patsubst %/include/cuda.h,%,$(firstword $(wildcard $(CUDA_HOME)/include/cuda.h $(CUDA_HOME)/targets/*/include/cuda.h)))
with_cuda := CGO_ENABLED=1 CGO_CFLAGS="-O2 -I$(CURDIR)/cuda/include -I$(toolkit)/include" \
	CGO_LDFLAGS="-L$(toolkit)/lib64/stubs -L$(toolkit)/lib/stubs"

# A binary built with -tags cuda does not start without a GPU; the plain one starts anywhere, and uses a GPU too.
flavor := $(if $(and $(toolkit),$(shell nvidia-smi -L 2>/dev/null | grep '^GPU')),cuda,plain)

.PHONY: build build-plain build-cuda need-toolkit dist test test-arm64 oracle soak race lint lint-cuda generate bench bench-cluster clean

build: build-$(flavor)

build-plain:
	go build -o bin/xrepl ./cmd/xrepl

build-cuda: need-toolkit
	$(with_cuda) go build -tags cuda -o bin/xrepl ./cmd/xrepl

need-toolkit:
	$(if $(toolkit),,$(error no cuda.h under $(CUDA_HOME); set CUDA_HOME to a CUDA toolkit))

# Archives, Debian packages and their checksums. PLATFORMS="linux/amd64 darwin/arm64" builds only those.
dist:
	rm -rf dist
	go run ./packaging dist $(PLATFORMS)

test:
	go test ./...

# The tests for arm64, under qemu. PACKAGES=./xarray runs fewer.
PACKAGES ?= ./...
test-arm64:
	.ci/arm64 go test -p 1 -timeout 0 $(PACKAGES)

# Random programs against NumPy. XREPL_TEST_PYTHON names a Python with numpy and ml_dtypes; SEED=20001 gives other programs.
SEED ?= 1
oracle:
	go test ./internal/oracle -count 1 -timeout 0 -v -run Programs -seed $(SEED) -programs 10000

# Long sessions, which must not grow or slow down. XREPL_TEST_DEVICES=gpu runs them on a GPU.
soak:
	go test ./interp -count 1 -timeout 0 -v -run SoakOfMixed -soak 100000
	go test ./interp -count 1 -timeout 0 -v -run SoakOfGoroutines -soak 10000 -race

# The packages that start goroutines, or that several may call at once; of the large ones, the tests that do.
# Long tests of arithmetic are left out, unless SLOW= is given.
SLOW ?= NVRTC|TheReference|GivesWhatGoDoes|TestConformance/^(SkinnyGemm|Boxes|Ops|ReducedAxes|Scan|Sort|Calls|GoOps|Transpositions|GemmPrecision)$$
race:
	go test -race -vet=off -skip '$(SLOW)' ./cuda/internal/gpu ./cuda/internal/nvrtc ./collective ./internal/cpu ./internal/device/... ./internal/engine \
		./internal/exchange ./internal/jupyter ./internal/ranks ./internal/tasks ./internal/terminal/...
	go test -race -vet=off ./xarray ./interp -run 'Task|Wait|Failure|Atomic|Delayed|Interrupt|Goroutine|Panic|MapBlocks|TestScripts'

# golangci-lint finds a cached result by a package's content, but keeps the paths of the checkout that it came from, and
# looks there for the nolint comments. So each checkout gets a cache of its own.
export GOLANGCI_LINT_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/xrepl-lint$(CURDIR)

# The Go files of scripts and bench are programs of one file each, which ./... leaves out.
lint:
	go vet ./...
	golangci-lint run ./...
	for script in scripts/*.go bench/*.go; do golangci-lint run $$script || exit; done

lint-cuda: need-toolkit
	$(with_cuda) go vet -tags cuda ./...
	$(with_cuda) golangci-lint run --build-tags cuda ./cuda/...

generate:
	go generate ./...

# Times xrepl beside the peers that PYTHON has installed: on a GPU if one opens, or as KIND=cpu or KIND=gpu says.
PYTHON ?= python3
bench: build
	$(PYTHON) bench/compare.py bin/xrepl $(KIND)

# Times jobs on CPU devices beside MPI's own calls and beside one process, and then the controller.
MPIRUN ?= mpirun --oversubscribe
bench-cluster:
	go run bench/cluster.go -mpi "$(MPIRUN)"

clean:
	rm -rf bin dist
