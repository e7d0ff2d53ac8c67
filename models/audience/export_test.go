package audience

// SmallTopic lets a test make a topic that is counted as a large one.
const SmallTopic = smallTopic
