//go:build !purego

#include "textflag.h"

// Thirty-two bytes from lastBytes+n select the last n bytes of a vector.
DATA  lastBytes<>+32(SB)/8, $-1
DATA  lastBytes<>+40(SB)/8, $-1
DATA  lastBytes<>+48(SB)/8, $-1
DATA  lastBytes<>+56(SB)/8, $-1
GLOBL lastBytes<>(SB), RODATA|NOPTR, $64

DATA  constants<>+0(SB)/4, $0x30303030  // '0'
DATA  constants<>+4(SB)/4, $0x76767676  // takes what is over 9 to the top bit
DATA  constants<>+8(SB)/4, $0x010a010a  // 10 and 1, as bytes
DATA  constants<>+12(SB)/4, $0x00010064 // 100 and 1, as words
DATA  constants<>+16(SB)/4, $0x00012710 // 10,000 and 1
GLOBL constants<>(SB), RODATA|NOPTR, $20

// func decimalAVX2(p *byte) (digits uint64, fraction, length int)
//
// BX counts the digits before the point, DX those after it, and CX is the length.
TEXT ·decimalAVX2(SB), NOSPLIT, $0-32
	MOVQ         p+0(FP), SI
	VPBROADCASTD constants<>+0(SB), Y4
	VPBROADCASTD constants<>+4(SB), Y5
	VPXOR        (SI), Y4, Y0
	VPADDUSB     Y5, Y0, Y0
	VPMOVMSKB    Y0, AX               // a bit for each byte that is no digit
	BSFL         AX, BX
	JZ           refuse
	MOVQ         BX, CX
	XORL         DX, DX
	MOVQ         BX, DI               // the count of all digits
	CMPB         (SI)(BX*1), $0x2e
	JNE          gather
	LEAL         -1(AX), CX
	ANDL         CX, AX
	BSFL         AX, CX
	JZ           refuse
	LEAQ         -1(CX), DI
	MOVQ         DI, DX
	SUBQ         BX, DX
	JZ           refuse

gather:
	// Close the gap of the point, with the last digit in the last byte and zeros before the first.
	LEAQ      lastBytes<>(SB), R8
	VMOVDQU   -32(SI)(DI*1), Y0
	VMOVDQU   (R8)(DX*1), Y1
	VPBLENDVB Y1, -32(SI)(CX*1), Y0, Y0
	VPXOR     Y4, Y0, Y0
	VPAND     (R8)(DI*1), Y0, Y0

	// Add them up by twos, fours and eights.
	VPBROADCASTD constants<>+8(SB), Y1
	VPBROADCASTD constants<>+12(SB), Y2
	VPBROADCASTD constants<>+16(SB), Y3
	VPMADDUBSW   Y1, Y0, Y0
	VPMADDWD     Y2, Y0, Y0
	VPACKUSDW    Y0, Y0, Y0
	VPMADDWD     Y3, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VMOVQ        X0, AX
	RORQ         $32, AX
	CMPQ         AX, $1000            // nineteen digits always fit
	JAE          refuse
	TESTQ        BX, BX
	JZ           refuse
	VMOVD        X1, R8
	VPEXTRD      $1, X1, R9
	IMULQ        $100000000, AX
	ADDQ         R8, AX
	IMULQ        $100000000, AX
	ADDQ         R9, AX

done:
	VZEROUPPER
	MOVQ AX, digits+8(FP)
	MOVQ DX, fraction+16(FP)
	MOVQ CX, length+24(FP)
	RET

refuse:
	XORL CX, CX
	JMP  done
