// Catch2 version 2 has no library of its own to supply main.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
