# The judge is an object of its own, so that `tools/dev test-judge` can link another in its place.
set_source_files_properties(schema/judge.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
sqlrewrite_layer(passes sqlrewrite_grammar)
