// Package sample makes the programs and launches that the tests and benchmarks of the GPU device share.
package sample
