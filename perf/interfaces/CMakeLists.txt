# What each interface adds to a call.
