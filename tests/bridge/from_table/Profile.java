import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Prints each way in which a file leaves OWL 2 DL, after the file's name and a tab. */
public class Profile {
    public static void main(String[] paths) throws Exception {
        for (String path : paths) {
            File file = new File(path);
            var onto = OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(file);
            for (var violation : new OWL2DLProfile().checkOntology(onto).getViolations()) {
                System.out.println(file.getName() + "\t" + violation.toString().replace('\n', ' '));
            }
        }
    }
}
