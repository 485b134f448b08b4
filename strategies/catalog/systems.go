package catalog

import "github.com/ringlab-suite/ringlab/strategies/deployed"

func systems() []Entry {
	return []Entry{
		{deployed.Nginx(), "nginx, hash KEY consistent"},
		{deployed.NginxMod(), "nginx, plain hash KEY"},
		{deployed.Libmemcached(), "libmemcached's weighted ketama, as in PHP and pylibmc"},
		{deployed.Twemproxy(), "twemproxy (nutcracker), distribution: ketama"},
		{deployed.HAProxy(), "HAProxy, hash-type consistent"},
		{deployed.RedisCluster(), "Redis Cluster's slots, as redis-cli creates and rebalances them"},
		{deployed.Cassandra(), "Cassandra, Murmur3Partitioner with SimpleStrategy"},
		{deployed.Dubbo(), "Dubbo's ConsistentHashLoadBalance"},
		{deployed.GRPCRing(), "gRPC-Go's ring_hash"},
		{deployed.Groupcache(), "groupcache's consistenthash"},
		{deployed.GoRedis(), "go-redis's Ring client"},
		{deployed.Kafka(), "Kafka's default partitioner, in the Java client"},
	}
}
