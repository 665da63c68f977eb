// Package bytesize writes and reads amounts of memory, such as "1.8 TiB".
package bytesize
