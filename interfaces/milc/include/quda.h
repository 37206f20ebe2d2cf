/* MILC includes this file by name. All that lattiq answers is in the other one. */
#ifndef LATTIQ_QUDA_H
#define LATTIQ_QUDA_H

#include "quda_milc_interface.h"

#endif
