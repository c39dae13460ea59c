package yamltree

import "testing"

func TestCacheKeepsATreeUntilItsTextChanges(t *testing.T) {
	var cache Cache
	first, problems := cache.Parse("f", []byte("a: 1\na: 2"))
	problems[0].Message = "changed by the caller"
	again, problems := cache.Parse("f", []byte("a: 1\na: 2"))
	if again != first || problems[0].Message != `duplicate key "a"` {
		t.Errorf("the same text gave another tree, or the problems %v", problems)
	}
	if edited, problems := cache.Parse("f", []byte("a: 3")); edited.Get("a").Text != "3" || problems != nil {
		t.Errorf("an edit gave a: %s, and the problems %v", edited.Get("a").Text, problems)
	}
	if other, _ := cache.Parse("g", []byte("a: 3")); *other.File != "g" {
		t.Errorf("another file's tree is in %q", *other.File)
	}
}
