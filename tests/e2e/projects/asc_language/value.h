#pragma once

constexpr int kValue = 7;
