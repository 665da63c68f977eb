// Package judge says whether some cells solve an exercise.
//
// It works in a process of its own, so nothing that an answer does can reach the student's names, arrays, traffic,
// random numbers or files, and an answer that never ends can be killed. There it runs the solution and the answer on
// the same inputs, each on new devices: first on those that the student sees, and then on others.
package judge
