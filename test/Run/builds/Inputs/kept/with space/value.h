#define VALUE "first"
