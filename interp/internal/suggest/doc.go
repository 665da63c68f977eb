// Package suggest adds "did you mean" to the type checker's faults about names. It looks for a name that
// differs in case or by a slip of the fingers, and knows NumPy's spellings. It suggests only what exists.
package suggest
