// Package faulty wraps real devices, of one process, so that a test can make any one command fail.
//
// An allocation or a compilation fails with an error. Queued work fails in the real device's own queue, so what
// follows is what follows a real failure: later work is skipped, and the peers that depend on it fail too.
// New buffers are filled with junk, so that one which was never written cannot pass for a result.
//
// Its tests run every kind of operation under such faults, and with little memory. XREPL_TEST_DEVICES=gpu runs
// them on a GPU, and the flag -all tries every manner of failure on every route.
package faulty
