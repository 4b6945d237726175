file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
sqlrewrite_layer(grammar "${sources}" sqlrewrite_dialects)
