// Package bytesize writes and reads amounts of memory, such as "1.8 TiB", and sizes the buffers that files are read into.
package bytesize
