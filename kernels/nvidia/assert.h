// The built-in header defines assert.
