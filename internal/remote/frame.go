package remote

import (
	"bufio"
	"encoding/binary"
	"io"
)

// The link carries frames: a rank, a length, and a packet for that rank or from it. Rank 0 begins with an empty
// packet whose rank is the job's size. The first byte of a packet for a rank says what it is.
const (
	batchPacket = iota // orders follow
	haltPacket         // a local device and 1 or 0 follow
	stopPacket         // from rank 0, when the link has ended; the rank answers with an empty packet
)

const linkBuffer = 64 << 10 // bytes

// writeFrame leaves errors to Flush, which they stick to.
func writeFrame(link *bufio.Writer, rank int, packet []byte) {
	header := binary.LittleEndian.AppendUint64(link.AvailableBuffer(), uint64(rank))
	_, _ = link.Write(binary.LittleEndian.AppendUint64(header, uint64(len(packet))))
	_, _ = link.Write(packet)
}

func readFrame(link io.Reader) (rank int, packet []byte, err error) {
	var header [16]byte
	if _, err := io.ReadFull(link, header[:]); err != nil {
		return 0, nil, err
	}
	packet = make([]byte, binary.LittleEndian.Uint64(header[8:]))
	_, err = io.ReadFull(link, packet)
	return int(binary.LittleEndian.Uint64(header[:])), packet, err
}
