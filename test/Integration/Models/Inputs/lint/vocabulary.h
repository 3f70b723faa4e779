// Stands in for the generated vocabulary while the language model is linted.
enum { Context = 64, EndOfText = 1 };
static const char *const vocabulary[] = {"a", "b"};
