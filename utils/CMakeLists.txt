add_executable(tessera-tables Tables.cpp)
tessera_use_llvm(tessera-tables)
target_link_libraries(tessera-tables PRIVATE tessera-builtins ${TESSERA_LLVM_LIBRARIES})
