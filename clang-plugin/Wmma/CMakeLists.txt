target_sources(tessera PRIVATE FlowGraph.cpp Fragments.cpp HostFlow.cpp WaveSize.cpp WmmaFeature.cpp)
