import java.net.InetSocketAddress;
import javax.jdo.PersistenceManager;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.ObjectStore;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TTransportFactory;

/**
 * The Hive Metastore on loopback; its own main() listens on every interface.
 * Settings are system properties.  It prints its port once it is ready.
 */
public class Metastore {
    private static final String[] MODEL = {
        "MTable", "MPartition", "MTableColumnStatistics", "MPartitionColumnStatistics",
        "MTablePrivilege", "MTableColumnPrivilege", "MPartitionPrivilege",
        "MPartitionColumnPrivilege", "MDBPrivilege", "MConstraint", "MIndex", "MFunction"};

    /** Left to itself it makes each table amid a transaction, and waits for its own locks. */
    private static void createSchema(HiveConf conf) throws ClassNotFoundException {
        ObjectStore store = new ObjectStore();
        store.setConf(conf);
        PersistenceManager manager = store.getPersistenceManager();
        for (String name : MODEL) {
            manager.getExtent(Class.forName("org.apache.hadoop.hive.metastore.model." + name));
        }
        manager.close();
    }

    public static void main(String[] arguments) throws Exception {
        HiveConf conf = new HiveConf(HiveMetaStore.HMSHandler.class);
        createSchema(conf);
        IHMSHandler handler = RetryingHMSHandler.getProxy(
            conf, new HiveMetaStore.HMSHandler("bench", conf, false), false);
        TServerSocket socket = new TServerSocket(new InetSocketAddress("127.0.0.1", 0));
        TTransportFactory transports =
            new org.apache.hadoop.hive.thrift.TUGIContainingTransport.Factory();

        System.out.println(socket.getServerSocket().getLocalPort());
        new TThreadPoolServer(new TThreadPoolServer.Args(socket)
            .transportFactory(transports)
            .processor(new TUGIBasedProcessor<>(handler))).serve();
    }
}
