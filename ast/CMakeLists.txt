file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
sqlrewrite_layer(ast "${sources}" Boost::headers fmt::fmt)
