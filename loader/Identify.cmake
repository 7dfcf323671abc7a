# Writes to `output` a source file that holds the hash of `library`.

file(SHA256 "${library}" hash)
file(WRITE "${output}" "[[gnu::used]] static const char Identity[] = \"${hash}\";\n")
