package kit

// Guest is a View whose screens are added to those of another part of its run.
type Guest interface {
	View
	// Join is called once, when its screens have been added to the deck.
	Join(host *Deck)
}
