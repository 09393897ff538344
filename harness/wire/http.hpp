#pragma once

// The installed path, for users' cores.
#include "harness/transport/http.hpp"
