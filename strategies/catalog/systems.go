package catalog

func systems() []Entry {
	return nil
}
