// SST's core. Include this before any other of its headers, which need its configuration first.
#pragma once

// clang-format off
#include <sst/core/sst_config.h>
// clang-format on

#include <sst/core/component.h>
#include <sst/core/event.h>
#include <sst/core/link.h>
#include <sst/core/params.h>
#include <sst/core/subcomponent.h>

#include <string_view>

static_assert(std::string_view(PACKAGE_VERSION).starts_with("16."),
              "Farside needs SST 16; put its sst-config first on PATH, or none to do without");
