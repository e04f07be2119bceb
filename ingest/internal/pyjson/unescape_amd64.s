//go:build !purego

#include "textflag.h"

// func unescapeAVX2(out, raw *byte, limit int, meanings *[256]byte) (written, read int)
//
// DI and SI are where it writes and reads, R10 is the start of
// the block, and DX has a bit for each backslash left in the block.
TEXT ·unescapeAVX2(SB), NOSPLIT, $0-48
	MOVQ         out+0(FP), DI
	MOVQ         raw+8(FP), SI
	MOVQ         limit+16(FP), R8
	MOVQ         meanings+24(FP), R9
	ADDQ         SI, R8
	MOVL         $0x5c, AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0

block:
	MOVQ      SI, R10
	VPCMPEQB  (SI), Y0, Y1
	VPCMPEQB  32(SI), Y0, Y2
	VPMOVMSKB Y1, DX
	VPMOVMSKB Y2, AX
	SHLQ      $32, AX
	ORQ       AX, DX

copy:
	// Whatever is copied from the next escape on is written over later.
	VMOVDQU (SI), Y1
	VMOVDQU 32(SI), Y2
	VMOVDQU Y1, (DI)
	VMOVDQU Y2, 32(DI)
	TESTQ   DX, DX
	JZ      rest

	// Step to the backslash.
	BSFQ DX, CX
	LEAQ (R10)(CX*1), AX
	SUBQ SI, DI
	ADDQ AX, DI
	MOVQ AX, SI

	MOVBLZX 1(SI), AX
	MOVBLZX (R9)(AX*1), AX
	TESTL   AX, AX
	JZ      done
	MOVB    AX, (DI)
	INCQ    DI
	ADDQ    $2, SI

	// Clear both its bits, since the second byte may be a backslash too.
	MOVQ $-4, AX
	SHLQ CX, AX
	ANDQ AX, DX
	JMP  copy

rest:
	// Step to the end of the block, unless its last escape reached beyond that.
	LEAQ    64(R10), AX
	CMPQ    AX, SI
	CMOVQCS SI, AX
	SUBQ    SI, DI
	ADDQ    AX, DI
	MOVQ    AX, SI
	CMPQ    SI, R8
	JB      block

done:
	VZEROUPPER
	SUBQ out+0(FP), DI
	SUBQ raw+8(FP), SI
	MOVQ DI, written+32(FP)
	MOVQ SI, read+40(FP)
	RET
