# Each engine's file is small beside the headers that it reads, so every build compiles the files of one part as one.
file(GLOB engines CONFIGURE_DEPENDS */syntax.cpp)
foreach(part syntax types typing translation loading)
  list(TRANSFORM engines REPLACE "syntax\\.cpp$" ${part}.cpp OUTPUT_VARIABLE files)
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${part})
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
sqlrewrite_layer(dialects "${sources}" sqlrewrite_ast)
