// A name by which programs include part of the SIMT API, which ascsim lacks.
#pragma once

#include "simt_api/asc_simt.h"
