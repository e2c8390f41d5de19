static DEFINE_MUTEX(«variable big_lock|big_lock»);
DEFINE_PER_CPU(struct pair *, «variable|counters»[2]) = { 0 };
DECLARE_PER_CPU_ALIGNED(int, «declaration|ticks»);
static LIST_HEAD(«variable|waiters»);
LIST_HEAD(«ref|bsd_head», entry);
static DEVICE_ATTR_RO(«variable dev_attr_speed|speed»);
DEFINE_MUTEX(«ref|not» + a_name);

struct «struct|queue» {
	DECLARE_BITMAP(«member queue/used|used», 64);
	ANDROID_KABI_RESERVE(«member queue/android_kabi_reserved1|1»);
	int «member|after»;
};

«ref in sys_read|SYSCALL_DEFINE3»(«function read|read», unsigned int, «parameter sys_read/fd|fd», char __user *, «parameter|buf», size_t, «parameter|count»)
{
	LIST_HEAD(«local sys_read/done|done»);
	int «local|status» = «ref in sys_read|ksys_read»(fd, buf, count);
	TEST(«ref|status», count);
	return status;
}

SYSCALL_DEFINE0(«function sync|sync») { return «ref in sys_sync|flush»(); }

int BPF_PROG(«function|on_open», struct file *«parameter on_open/file|file») { return 0; }

TRACE_EVENT(«event sched_wake|sched_wake»,
	TP_PROTO(int pid),
	TP_fast_assign(__entry->«ref in -|pid» = pid;)
);
#define «macro|LOCK»(name) DEFINE_MUTEX(name)
int «variable|last» = «ref in -|seed»;
