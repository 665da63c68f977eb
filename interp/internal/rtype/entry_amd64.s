#include "textflag.h"
#include "entry.h"

// DX is the closure register, and R12 carries no argument.
#define ENTRY(i) PCALIGN $32; MOVQ ·closures+(8*(i))(SB), DX; MOVQ (DX), R12; JMP R12

TEXT ·entries(SB), NOSPLIT|NOFRAME, $0-0
	ENTRIES

TEXT ·firstEntry(SB), NOSPLIT, $0-8
	LEAQ ·entries(SB), AX
	MOVQ AX, ret+0(FP)
	RET
