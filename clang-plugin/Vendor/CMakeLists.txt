target_sources(tessera PRIVATE VendorFeature.cpp)
