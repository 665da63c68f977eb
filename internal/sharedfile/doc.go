// Package sharedfile lets the ranks of a job read and write a file that the controller has open.
//
// A name proves nothing, since each machine may have a file of that name on its own disk. A file that is read must show every
// rank the same [stamp], each time that it is opened. A file that is written is new, and the controller must find in it
// what each rank has written there as a token.
//
// A rank keeps nothing between calls, so nothing is left to release when one fails. A file has its full length before anybody
// writes elements, and is opened only for writing: NFS would otherwise write whole pages back, over other machines' bytes.
package sharedfile
