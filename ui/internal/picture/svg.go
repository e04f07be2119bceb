package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/vt"
)

const (
	cellWidth, cellHeight = 8, 17
	paper, ink            = "#1b1d21", "#d0d2d4"
)

// strokes draws borders as lines, since fonts leave gaps between rows: which of left, right, up and down each joins.
var strokes = map[rune]string{'─': "lr", '│': "ud", '╭': "rd", '╮': "ld", '╰': "ru", '╯': "lu", '└': "ru", '├': "udr", '┤': "udl", '┬': "lrd"}

func hex(c color.Color, fallback string) string {
	if c == nil {
		return fallback
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

// draw places every character itself, so that the picture does not depend on the viewer's fonts.
func draw(screen *vt.Emulator) string {
	const bold = 1
	var backs, texts strings.Builder
	var colours []string
	paths := map[string]string{}
	for y := range rows {
		for x := range columns {
			cell := screen.CellAt(x, y)
			if cell == nil || cell.Content == "" {
				continue
			}
			left, top, colour, glyph := x*cellWidth, y*cellHeight, hex(cell.Style.Fg, ink), []rune(cell.Content)[0]
			if cell.Style.Bg != nil {
				fmt.Fprintf(&backs, `<path d="M%d %dh%dv%dh-%[3]dz" fill="%[5]s"/>`, left, top, cellWidth, cellHeight, hex(cell.Style.Bg, paper))
			}
			switch path := outline(glyph, left, top); {
			case path != "":
				if paths[colour] == "" {
					colours = append(colours, colour)
				}
				paths[colour] += path
			case glyph != ' ':
				weight := ""
				if cell.Style.Attrs&bold != 0 {
					weight = ` font-weight="bold"`
				}
				fmt.Fprintf(&texts, `<text x="%d" y="%d" fill="%s"%s>%s</text>`, left, top+13, colour, weight, html.EscapeString(cell.Content))
			}
		}
		texts.WriteByte('\n')
	}
	for _, colour := range colours {
		fmt.Fprintf(&texts, "<path d=%q stroke=%q stroke-width=\"1.2\"/>\n", paths[colour], colour)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="-8 -8 %d %d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13">
<rect x="-8" y="-8" width="100%%" height="100%%" rx="8" fill="%s"/>
<g shape-rendering="crispEdges">%s</g>
%s</svg>
`, columns*cellWidth+16, rows*cellHeight+16, paper, backs.String(), texts.String())
}

// outline returns the path of a border or of braille dots, or "".
func outline(glyph rune, left, top int) (path string) {
	x, y := left+cellWidth/2, top+cellHeight/2
	for _, side := range strokes[glyph] {
		path += fmt.Sprintf("M%d %d%s", x, y, map[rune]string{'l': "h-4", 'r': "h4", 'u': "v-8", 'd': "v9"}[side])
	}
	for bit, dot := range [8][2]int{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if glyph&^0xff == 0x2800 && glyph>>bit&1 == 1 {
			path += fmt.Sprintf("M%d %dh2m0 1h-2", left+1+4*dot[0], top+2+4*dot[1])
		}
	}
	return path
}
