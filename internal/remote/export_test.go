package remote

import "testing"

// LowerSizes sets the chunk of an upload or a download, the longest message and the window, for the jobs that a test starts next.
func LowerSizes(t *testing.T, chunk, piece, window int) {
	oldChunk, oldPiece, oldWindow := chunkBytes, pieceBytes, windowBytes
	chunkBytes, pieceBytes, windowBytes = chunk, piece, window
	t.Cleanup(func() { chunkBytes, pieceBytes, windowBytes = oldChunk, oldPiece, oldWindow })
}
