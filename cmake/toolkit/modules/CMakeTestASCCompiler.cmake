# A trial compilation would slow every configure and could only test ascsim's own driver.
set(CMAKE_ASC_COMPILER_WORKS TRUE)
