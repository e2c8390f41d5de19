namespace «namespace|llvm» {
STATISTIC(«variable llvm/NumFolded|NumFolded», "ghost, folded");
INITIALIZE_PASS(«function llvm/initializeSinkPass|Sink», "sink", "ghost", false, false)
}
ABSL_FLAG(std::map<int, int>, «variable sizes|sizes», {}, "ghost");

class «class|MockDisk» : public Disk {
  MOCK_METHOD(bool, «function MockDisk/Flush|Flush», (int), (override));
  MOCK_CONST_METHOD0(«function|Size», int());
};

TEST(«ref|DiskTest», «function DiskTest::flushes|flushes») {
  MockDisk «local DiskTest::flushes/disk|disk»;
  «ref in flushes|EXPECT_TRUE»(disk.Flush(1));
}
TEST_F(DiskTest, «function DiskTest::delete|delete») {}
TEST(«function alone|alone») {}
void «function|TEST»(int «parameter|a», int «parameter|b») {}
IMPLEMENT_META_INTERFACE(«function ICamera::asInterface|Camera», "ghost");
