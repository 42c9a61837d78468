// Shaped like Az: a sign-in that the process holds and the profile folder keeps, typed objects, and typed errors.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Management.Automation;
using System.Security.Cryptography.X509Certificates;

namespace Sample.Compute
{
    public enum PowerState { Running, Stopped }

    public class CloudException : InvalidOperationException
    {
        public CloudException(string message, int status) : base(message) { Status = status; }
        public int Status { get; }
    }

    // As the AWS and Az modules have in place of enums.
    public struct Tier
    {
        string word;
        public static implicit operator Tier(string word) => new Tier { word = word };
        public override bool Equals(object other) => other is Tier tier && tier.word == word;
        public override int GetHashCode() => word.GetHashCode();
        public override string ToString() => word;
    }

    public record Size(int Cores) : IComparable
    {
        public int CompareTo(object other) => Cores.CompareTo(((Size)other).Cores);
    }

    public class Disk
    {
        public string Name { get; set; }
        public int SizeGB { get; set; }
    }

    public class StorageProfile
    {
        public Disk OsDisk { get; set; }
        public IList<Disk> DataDisks { get; set; } = new List<Disk>();
    }

    public class VirtualMachine
    {
        public string Name { get; set; }
        public string Subscription { get; set; }
        public PowerState State { get; set; }
        public StorageProfile Storage { get; set; }
        public IDictionary<string, string> Tags { get; set; } = new Dictionary<string, string>();
        public string Id => $"/{Subscription}/{Name}";
        public string Describe(string prefix) => $"{prefix}{Name} is {State}";
        public void Rename(string name) { Name = name; }
        public void Fail() => throw new CloudException("The fabric refused.", 409);
        public Tier Tier => "Basic";
        public static int Limit => 25;
        public static string Join(string[] names) => string.Join("+", names);
    }

    // Its state is private, so no other session can make its equal.
    public class Lease
    {
        int renewals;
        public int Renew() => ++renewals;
    }

    public class Context
    {
        public string Account { get; set; }
        public string Subscription { get; set; }
    }

    public abstract class AzCmdlet : PSCmdlet
    {
        protected static Context Current;
        static string Saved => Path.Combine(Environment.GetEnvironmentVariable("HOME"), "AzureRmContext.txt");

        protected static void Note(string line)
        {
            var log = Environment.GetEnvironmentVariable("CLOUD_LOG");
            if (log != null) File.WriteAllText($"{log}/{DateTime.UtcNow.Ticks}-{Guid.NewGuid()}", line);
        }

        protected void Select(string account, string subscription)
        {
            Current = new Context { Account = account, Subscription = subscription };
            File.WriteAllLines(Saved, new[] { account, subscription });
            WriteObject(Current);
        }

        protected Context SignedIn()
        {
            if (Current == null && File.Exists(Saved))
                Current = new Context { Account = File.ReadAllLines(Saved)[0], Subscription = File.ReadAllLines(Saved)[1] };
            if (Current == null) Refuse("Run Connect-AzAccount to login.", 401);
            return Current;
        }

        protected void Refuse(string message, int status) => ThrowTerminatingError(Fault(message, status));

        protected static ErrorRecord Fault(string message, int status) =>
            new ErrorRecord(new CloudException(message, status), "Cloud", ErrorCategory.InvalidOperation, null);
    }

    [Cmdlet("Connect", "AzAccount"), Alias("Login-AzAccount")]
    public class ConnectAccount : AzCmdlet
    {
        [Parameter] public PSCredential Credential { get; set; }
        [Parameter] public string CertificateThumbprint { get; set; }

        protected override void ProcessRecord()
        {
            if (CertificateThumbprint != null)
            {
                var store = new X509Store("My", StoreLocation.CurrentUser, OpenFlags.ReadOnly);
                var found = store.Certificates.Find(X509FindType.FindByThumbprint, CertificateThumbprint, false);
                if (found.Count == 0 || !found[0].HasPrivateKey) Refuse("No such certificate is in the store.", 401);
                Select(found[0].Subject, "default");
                return;
            }
            var password = Environment.GetEnvironmentVariable("CLOUD_PASSWORD") ?? "s3cret|~";
            if (Credential.GetNetworkCredential().Password != password) Refuse("The password is wrong.", 401);
            Note("connect");
            Select(Credential.UserName, "default");
        }
    }

    [Cmdlet("Set", "AzContext")]
    public class SetContext : AzCmdlet
    {
        [Parameter(Position = 0, Mandatory = true, ValueFromPipeline = true)] public string Subscription { get; set; }

        protected override void ProcessRecord()
        {
            if (Subscription == "missing") Refuse("There is no such subscription.", 404);
            Select(SignedIn().Account, Subscription);
        }
    }

    [Cmdlet("Get", "AzVM")]
    public class GetMachine : AzCmdlet
    {
        [Parameter(Position = 0)] public string[] Name { get; set; } = { "web1", "web2" };
        [Parameter] public int Count { get; set; }

        protected override void ProcessRecord()
        {
            var subscription = SignedIn().Subscription;
            foreach (var name in Count > 0 ? Enumerable.Range(1, Count).Select(number => $"vm{number}") : Name)
            {
                WriteVerbose($"Reading {name}");
                if (name == "gone") { WriteError(Fault($"{name} was not found.", 404)); continue; }
                var storage = new StorageProfile { OsDisk = new Disk { Name = $"{name}-os", SizeGB = 30 } };
                WriteObject(new VirtualMachine { Name = name, Subscription = subscription, Storage = storage });
            }
        }
    }

    [Cmdlet("Stop", "AzVM", SupportsShouldProcess = true)]
    public class StopMachine : AzCmdlet
    {
        [Parameter(Mandatory = true, ValueFromPipeline = true)] public VirtualMachine VM { get; set; }

        protected override void ProcessRecord()
        {
            var subscription = SignedIn().Subscription;
            if (!ShouldProcess(VM.Name)) return;
            VM.State = PowerState.Stopped;
            Note($"stop {VM.Id} in {subscription}");
        }
    }

    [Cmdlet("Update", "AzVM")]
    public class UpdateMachine : AzCmdlet
    {
        [Parameter(Mandatory = true, ValueFromPipeline = true)] public VirtualMachine VM { get; set; }

        protected override void ProcessRecord() => WriteObject(
            $"{VM.Name} os={VM.Storage.OsDisk.SizeGB} data={string.Join(",", VM.Storage.DataDisks.Select(disk => disk.Name))} " +
            $"tags={string.Join(",", VM.Tags.Select(tag => $"{tag.Key}:{tag.Value}"))}");
    }

    [Cmdlet("Use", "AzLease")]
    public class UseLease : AzCmdlet
    {
        [Parameter(Position = 0)] public Lease Lease { get; set; }

        protected override void ProcessRecord() => WriteObject(Lease == null ? new Lease() : (object)Lease.Renew());
    }

    // Returns once `Count` callers are in it at the same time.
    [Cmdlet("Wait", "AzOthers")]
    public class WaitForOthers : AzCmdlet
    {
        [Parameter(Position = 0)] public string Folder { get; set; }
        [Parameter(Position = 1)] public int Count { get; set; }

        protected override void ProcessRecord()
        {
            File.WriteAllText(Path.Combine(Folder, Environment.ProcessId.ToString()), Environment.GetEnvironmentVariable("HOME"));
            while (Directory.GetFiles(Folder).Length < Count) System.Threading.Thread.Sleep(10);
        }
    }

    [Cmdlet("Get", "AzEcho")]
    public class Echo : AzCmdlet
    {
        [Parameter(Position = 0)] public object Value { get; set; }
        [Parameter] public SwitchParameter Loud { get; set; }
        [Parameter] public string DisplayName { get; set; }

        protected override void ProcessRecord() => WriteObject(Loud || DisplayName != null ? $"{Value}!{DisplayName}" : Value, false);
    }
}
