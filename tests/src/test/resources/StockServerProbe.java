import java.io.File;
import javax.xml.transform.stream.StreamSource;
import org.apache.oozie.service.ActionService;
import org.apache.oozie.service.ELService;
import org.apache.oozie.service.SchemaService;
import org.apache.oozie.service.Services;

/** Starts the three services of Oozie that Ladle extends, and uses what Ladle adds to each. */
public class StockServerProbe {
    public static void main(String[] args) throws Exception {
        Services services = new Services();
        services.getConf()
                .setStrings(
                        Services.CONF_SERVICE_CLASSES,
                        ELService.class.getName(),
                        SchemaService.class.getName(),
                        ActionService.class.getName());
        services.init();

        System.out.println("executor "
                + services.get(ActionService.class)
                        .getExecutor("ladle")
                        .getClass()
                        .getName());
        services.get(SchemaService.class)
                .getValidator(SchemaService.SchemaName.WORKFLOW)
                .validate(new StreamSource(new File(args[0])));
        System.out.println("workflow valid");
        System.out.println(services.get(ELService.class)
                .createEvaluator("workflow")
                .evaluate("partition ${ladle:partition('2024-03-02T00:00Z', 'UTC', 'day')}", String.class));
        System.exit(0);
    }
}
