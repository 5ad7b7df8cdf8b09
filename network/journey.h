// Where a remote operation's time has gone. It rides in each packet and takes no room on the wire.
//
// Each lap gives the time since the last one to a part. Time on the network is never lapped: it is
// what remains of the whole, so the parts add up exactly.
#pragma once

#include <algorithm>

#include "components/base/units.h"

namespace farside {

struct Journey {
  Cycle since = 0;
  Cycle nlb = 0, queue = 0, translation = 0, fault = 0, memory = 0;

  void lap(Cycle Journey::* part, Cycle now) {
    if (now <= since) return;
    this->*part += now - since;
    since = now;
  }

  // Ends a translation, of which `faulting` cycles went on page faults.
  void translated(Cycle now, Cycle faulting) {
    lap(&Journey::fault, std::min(now, since + faulting));
    lap(&Journey::translation, now);
  }
};

}  // namespace farside
