#!/bin/sh
# The CUnit suites. They take longest, and make would start the program itself last, as it waits for config.h's stamp.
exec tests/run-tests
