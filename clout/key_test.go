package clout_test

import _ "github.com/partitura/partitura/internal/dev/testenv" // Its key keeps these tests from the user's.
