configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_executable(tessera-test-invariants Unit/Inputs/Invariants.cpp)
tessera_use_llvm(tessera-test-invariants)
target_link_libraries(tessera-test-invariants PRIVATE tessera-builtins ${TESSERA_LLVM_LIBRARIES})
