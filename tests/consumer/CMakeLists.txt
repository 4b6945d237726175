# A project that uses the library in one of three ways. `run` builds it outside this tree.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(SOURCE_FOLDER)
  add_subdirectory(${SOURCE_FOLDER} sqlrewrite)
elseif(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(sqlrewrite GIT_REPOSITORY ${GIT_URL} GIT_TAG ${GIT_TAG})
  FetchContent_MakeAvailable(sqlrewrite)
else()
  find_package(sqlrewrite 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE sqlrewrite::sqlrewrite)

if(TARGET sqlrewrite::project)
  add_executable(runner project.cpp)
  target_link_libraries(runner PRIVATE sqlrewrite::project sqlite3)
endif()
