#include "textflag.h"
#include "entry.h"

// R26 is the closure register, and R16 carries no argument.
#define ENTRY(i) PCALIGN $32; MOVD ·closures+(8*(i))(SB), R26; MOVD (R26), R16; JMP (R16)

TEXT ·entries(SB), NOSPLIT|NOFRAME, $0-0
	ENTRIES

TEXT ·firstEntry(SB), NOSPLIT, $0-8
	MOVD $·entries(SB), R0
	MOVD R0, ret+0(FP)
	RET
