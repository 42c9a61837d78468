SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.attempts (
    job bigint NOT NULL,
    number bigint NOT NULL,
    actor text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    started_at double precision NOT NULL,
    ended_at double precision,
    checkpoint bigint
);
CREATE TABLE public.audit (
    number bigint NOT NULL,
    "time" double precision NOT NULL,
    actor text NOT NULL COLLATE pg_catalog."C",
    address text NOT NULL COLLATE pg_catalog."C",
    action text NOT NULL COLLATE pg_catalog."C",
    target text NOT NULL COLLATE pg_catalog."C",
    status integer
);
CREATE SEQUENCE public.audit_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.audit_number_seq OWNED BY public.audit.number;
CREATE TABLE public.certificates (
    folded_name text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C",
    thumbprint text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    expires_at double precision NOT NULL,
    has_private_key boolean NOT NULL,
    created_at double precision NOT NULL,
    modified_at double precision NOT NULL,
    sealed_value bytea NOT NULL
);
CREATE TABLE public.chunks (
    slot bigint NOT NULL,
    sealed_data bytea NOT NULL
);
CREATE TABLE public.configuration (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C",
    modified_at double precision NOT NULL
);
CREATE TABLE public.connection_types (
    folded_name text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C",
    fields text NOT NULL COLLATE pg_catalog."C",
    created_at double precision NOT NULL,
    modified_at double precision NOT NULL
);
CREATE TABLE public.connections (
    folded_name text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C",
    type_id text NOT NULL COLLATE pg_catalog."C",
    type_name text NOT NULL COLLATE pg_catalog."C",
    created_at double precision NOT NULL,
    modified_at double precision NOT NULL,
    sealed_value bytea NOT NULL
);
CREATE TABLE public.credentials (
    folded_name text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C",
    user_name text NOT NULL COLLATE pg_catalog."C",
    created_at double precision NOT NULL,
    modified_at double precision NOT NULL,
    sealed_value bytea NOT NULL
);
CREATE TABLE public.dependencies (
    prerequisite bigint NOT NULL,
    dependent bigint NOT NULL
);
CREATE TABLE public.deployment (
    folded_name text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    place bigint NOT NULL,
    created_at double precision NOT NULL
);
CREATE TABLE public.events (
    job bigint NOT NULL,
    number bigint NOT NULL,
    "time" double precision NOT NULL,
    attempt bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    actor text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL COLLATE pg_catalog."C"
);
CREATE SEQUENCE public.events_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.events_number_seq OWNED BY public.events.number;
CREATE TABLE public.failures (
    number bigint NOT NULL,
    job_id text NOT NULL COLLATE pg_catalog."C",
    runbook_name text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    resumed_by text NOT NULL COLLATE pg_catalog."C",
    started_by bigint
);
CREATE SEQUENCE public.failures_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.failures_number_seq OWNED BY public.failures.number;
CREATE TABLE public.job_inputs (
    job bigint NOT NULL,
    directory text NOT NULL COLLATE pg_catalog."C",
    workflow text COLLATE pg_catalog."C",
    sealed_key bytea NOT NULL,
    sealed_parameters bytea NOT NULL,
    sealed_orders bytea
);
CREATE TABLE public.job_modules (
    job bigint NOT NULL,
    folded_name text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    size bigint NOT NULL
);
CREATE TABLE public.job_sources (
    job bigint NOT NULL,
    place integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.jobs (
    number bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    runbook_name text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    cause text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    waiting text NOT NULL COLLATE pg_catalog."C",
    foreground boolean NOT NULL,
    attempt bigint NOT NULL,
    crashes bigint NOT NULL,
    checkpoint bigint NOT NULL,
    checkpoint_base bigint NOT NULL,
    records bigint NOT NULL,
    checkpointed_records bigint NOT NULL,
    errors bigint NOT NULL,
    warnings bigint NOT NULL,
    created_at double precision NOT NULL,
    modified_at double precision NOT NULL,
    started_at double precision,
    ended_at double precision,
    exit_code bigint,
    owner text COLLATE pg_catalog."C",
    lease_until double precision,
    folded_name text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    lane text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    pinned_to text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    worker text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    runbook_id text COLLATE pg_catalog."C",
    version_id text COLLATE pg_catalog."C",
    context_id text COLLATE pg_catalog."C",
    is_test boolean DEFAULT false NOT NULL,
    sequential boolean DEFAULT false NOT NULL,
    awaited boolean DEFAULT false NOT NULL,
    logs bigint DEFAULT 0 NOT NULL,
    retries bigint DEFAULT 0 NOT NULL,
    tries bigint DEFAULT 0 NOT NULL,
    unmet bigint DEFAULT 0 NOT NULL,
    started_by bigint,
    parent bigint,
    array_index bigint,
    array_size bigint,
    queued_at double precision DEFAULT 0 NOT NULL,
    ran double precision DEFAULT 0 NOT NULL,
    timeout double precision,
    CONSTRAINT records_fit_their_slots CHECK ((records < '4294967296'::bigint))
);
CREATE SEQUENCE public.jobs_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.jobs_number_seq OWNED BY public.jobs.number;
CREATE TABLE public.key_ids (
    id text NOT NULL COLLATE pg_catalog."C",
    is_current boolean DEFAULT false NOT NULL
);
CREATE TABLE public.module_parts (
    digest text NOT NULL COLLATE pg_catalog."C",
    place integer NOT NULL,
    stored_at double precision NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE public.modules (
    folded_name text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C",
    version bigint NOT NULL,
    size bigint NOT NULL,
    module_version text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    activities text NOT NULL COLLATE pg_catalog."C",
    created_at double precision NOT NULL,
    modified_at double precision NOT NULL
);
CREATE TABLE public.output (
    slot bigint NOT NULL,
    attempt bigint NOT NULL,
    superseded boolean NOT NULL,
    streams integer NOT NULL,
    batch text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.passes (
    digest text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    label text NOT NULL COLLATE pg_catalog."C",
    holder text NOT NULL COLLATE pg_catalog."C",
    created_at double precision NOT NULL,
    expires_at double precision NOT NULL
);
CREATE TABLE public.receipts (
    writer text NOT NULL COLLATE pg_catalog."C",
    serial bigint NOT NULL,
    last_serial bigint,
    signed_at double precision NOT NULL,
    CONSTRAINT no_commit_after_closing CHECK ((serial <= last_serial))
);
CREATE TABLE public.runbook_versions (
    id text NOT NULL COLLATE pg_catalog."C",
    runbook_id text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    parameters text NOT NULL COLLATE pg_catalog."C",
    calls text NOT NULL COLLATE pg_catalog."C",
    number bigint NOT NULL,
    is_draft boolean NOT NULL,
    created_at double precision NOT NULL,
    modified_at double precision NOT NULL
);
CREATE TABLE public.runbooks (
    id text NOT NULL COLLATE pg_catalog."C",
    folded_name text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C",
    tags text NOT NULL COLLATE pg_catalog."C",
    pinned_to text NOT NULL COLLATE pg_catalog."C",
    modified_by text NOT NULL COLLATE pg_catalog."C",
    draft_id text COLLATE pg_catalog."C",
    published_id text COLLATE pg_catalog."C",
    is_workflow boolean NOT NULL,
    logs bigint NOT NULL,
    concurrency bigint,
    created_at double precision NOT NULL,
    modified_at double precision NOT NULL
);
CREATE TABLE public.schedule_links (
    id text NOT NULL COLLATE pg_catalog."C",
    schedule_id text NOT NULL COLLATE pg_catalog."C",
    runbook_id text NOT NULL COLLATE pg_catalog."C",
    created_at double precision NOT NULL,
    sealed_parameters bytea NOT NULL
);
CREATE TABLE public.schedule_runs (
    schedule_id text NOT NULL COLLATE pg_catalog."C",
    serial bigint NOT NULL,
    place bigint NOT NULL,
    due_at double precision NOT NULL,
    handled_at double precision NOT NULL,
    outcome text NOT NULL COLLATE pg_catalog."C",
    runbook_name text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    job_id text COLLATE pg_catalog."C"
);
CREATE TABLE public.schedules (
    id text NOT NULL COLLATE pg_catalog."C",
    folded_name text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C",
    problem text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    zone text NOT NULL COLLATE pg_catalog."C",
    local_start text NOT NULL COLLATE pg_catalog."C",
    cron text COLLATE pg_catalog."C",
    enabled boolean NOT NULL,
    allow_overlap boolean NOT NULL,
    catch_up_minutes bigint NOT NULL,
    fired bigint NOT NULL,
    day_interval bigint,
    start_at double precision NOT NULL,
    created_at double precision NOT NULL,
    modified_at double precision NOT NULL,
    expires_at double precision,
    next_run double precision,
    last_run double precision
);
CREATE TABLE public.sources (
    digest text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.tallies (
    runbook_id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    writer text NOT NULL COLLATE pg_catalog."C",
    jobs bigint NOT NULL,
    last_start double precision
);
CREATE TABLE public.users (
    folded_name text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    password_hash text COLLATE pg_catalog."C",
    created_at double precision NOT NULL
);
CREATE TABLE public.variables (
    folded_name text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL COLLATE pg_catalog."C",
    encrypted boolean NOT NULL,
    created_at double precision NOT NULL,
    modified_at double precision NOT NULL,
    sealed_value bytea NOT NULL
);
CREATE TABLE public.webhooks (
    id text NOT NULL COLLATE pg_catalog."C",
    folded_name text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    worker text NOT NULL COLLATE pg_catalog."C",
    runbook_id text NOT NULL COLLATE pg_catalog."C",
    enabled boolean NOT NULL,
    created_at double precision NOT NULL,
    expires_at double precision NOT NULL,
    called_at double precision,
    sealed_parameters bytea NOT NULL
);
CREATE TABLE public.workers (
    owner text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    machine text NOT NULL COLLATE pg_catalog."C",
    process_id bigint NOT NULL,
    slots bigint NOT NULL,
    draining boolean NOT NULL,
    started_at double precision NOT NULL,
    lease_until double precision NOT NULL,
    checkpoints bigint DEFAULT '0'::bigint NOT NULL,
    checkpoint_seconds double precision DEFAULT '0'::double precision NOT NULL,
    key_ids text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE ONLY public.audit ALTER COLUMN number SET DEFAULT nextval('public.audit_number_seq'::regclass);
ALTER TABLE ONLY public.events ALTER COLUMN number SET DEFAULT nextval('public.events_number_seq'::regclass);
ALTER TABLE ONLY public.failures ALTER COLUMN number SET DEFAULT nextval('public.failures_number_seq'::regclass);
ALTER TABLE ONLY public.jobs ALTER COLUMN number SET DEFAULT nextval('public.jobs_number_seq'::regclass);
INSERT INTO public.alembic_version VALUES ('0011');
INSERT INTO public.attempts VALUES (1, 1, 'worker example', 'Completed.', 1798940258.3499982, 1798940258.4270046, 0);
INSERT INTO public.attempts VALUES (2, 1, 'worker example', 'The workflow suspended itself at Served.ps1:8:48.', 1798940258.5720048, 1798940258.5779996, 0);
INSERT INTO public.attempts VALUES (7, 1, 'operator@example (process 15415)', 'Completed.', 1798940259.0599923, 1798940259.0690045, 0);
INSERT INTO public.attempts VALUES (8, 1, 'operator@example (process 15418)', 'The script ended with exit code 3.', 1798940259.246996, 1798940259.2500136, 0);
INSERT INTO public.attempts VALUES (9, 1, 'operator@example (process 15422)', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Loops.ps1:12:77.', 1798940259.577994, 1798940259.5839887, 0);
INSERT INTO public.attempts VALUES (10, 1, 'operator@example (process 15438)', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Handlers.ps1:14:13.', 1798940259.797989, 1798940259.8049893, 0);
INSERT INTO public.attempts VALUES (11, 1, 'operator@example (process 15444)', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Child.ps1:4:26.', 1798940260.104002, 1798940260.11402, 0);
INSERT INTO public.attempts VALUES (12, 1, 'operator@example (process 15448)', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Branches.ps1:6:13, with the label ''approval''.', 1798940260.3629827, 1798940260.368012, 0);
INSERT INTO public.attempts VALUES (13, 1, 'operator@example (process 15463)', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Secrets.ps1:4:5.', 1798940260.6910036, 1798940260.718, 0);
INSERT INTO public.attempts VALUES (14, 1, 'operator@example (process 15487)', '/tmp/example-i1m_k34r/runbooks/Thrown.ps1:5:31: not yet', 1798940261.1540065, 1798940261.1690135, 0);
INSERT INTO public.attempts VALUES (15, 1, 'operator@example (process 15521)', 'It was running when the backup was taken, and may have got further since. Find out before you resume it.', 1798940261.5729942, 1798940263.3790195, 0);
INSERT INTO public.audit VALUES (1, 1798940257.1770012, 'operator@example (process 15265)', '', 'add user', 'ada as operator', 200);
INSERT INTO public.audit VALUES (2, 1798940257.246001, 'operator@example (process 15277)', '', 'issue token', 'ada', 200);
INSERT INTO public.audit VALUES (3, 1798940257.382995, 'operator@example (process 15288)', '', 'add webhook', 'Hook for Served', 200);
INSERT INTO public.certificates VALUES ('signing', '9d81fe32-a436-411b-be14-87138b25ebd3', 'Signing', '', 'BC28E409987623B207F5B648FF9676BDA1EDEA2B', 'CN=loopback', 1799026654, true, 1798940255.397007, 1798940255.397007, '\x61f00cfb1620c53dba932631c921345d1580bcb2b8b1a6474c4e21c815d424cf39684b8ff5a99f1ef3bc37f12a4893754b339693b9ca0dbc64dda1a6bdaa55f05e3686f58b39e1eda3859edca3edcb76c5934d8c16695c26bfe8b5f9fc7255d50de9e6684d549f814db7325698b1d9989bb917a77d8e3fd8b9e6ec6fc347c1d78cfa623e66feb47ba972fd54a530fa2ed1dea585037d3c2c907ca5ba1ad5c2e98d2db75ea66080587aa47b5604d9de4c65603e354b56ea49765ab696b07cb793f4cccefa176ae60e6b050a3ec55702b713b34f99f46deb0ef688990eb0a7e06f687491821ce5ebd7adf72e404057ebcc5d9a49a1950f0710511aeb1ae243d594dbbac802646dfa36f5b50f78b40585daef5015214aabb0a2deaf0d929bb6f490756c4213a300c7459003f42c0073d123238d256ff2b74198b35743c6c7b7874eb4589e5aa86b98ebadaf5db56a924a8c0b4308f1309e91e5165f3a03878d272de7b3670c8c79bf4a83717f5e95b1f861926a38fc0d08955523062169195cc7bdc618ac1c7a0a0d756ae780ceb0d139f57851f51f17960bd551058b40083754d6b7aaea6e2b6f2b7b203b79f936fa9539d0b9be6f923deab31ca6e592d5d1abf823c1949df31eee4feea3f61e269226160aac586b1ba9347a72c0c492682d90b84bc2ac78d010dce399f3e8');
INSERT INTO public.chunks VALUES (8589934592, '\x6711eeb713059245b01c33fd9ff0bc9575a88e95a390d3058e41a82af327e9e7435c911c868e0e6dd37b17e40bb7a6dc86e354f163faaf19a7e725f64d03e355292179a5f77f50aee7188211f16fb8fbd6071df40e941c6c2795b75c883652fe136228e0e65b3b71bf49cff1d3b226d56a0fb9721052261a71e1ee9c71753149be8cd3d0aba6f0cf949b33c3f26cddb68380c16797d5c44fcd202dbf87a18658a92582ff7dd174e9bdb78855aeaa974a611109000e89ca438e0f164f8d6da2ec16dadabda6ab7b9a9c6ef297453f57ee4dc0c3c7032db2fd53c1eb6e94cb905ed9a0273557b7382cd4835e21c4fa9a70fb57aa6fd5a2bf260623b4e346f2ec92fa9ad6243fbaa41069406a5e31b02305de6b0568879cdbee5fa4b2de8718beedd7a708e2b58f9e6c5f23cc34c8d9ad0e036c5242a6c67c5f0b33c6e992e5d3a63f4ca2ef5b87a17ebd31a781dda1ce0dcf3f4e099b94f1529ef3fe5638e6859aac2973ca20ec0fb20ac016fae856342edb57c4080289f39a295da8e811130871680c453e810c24d53127c84587d30534efd2addac9621c827c76564cf3172635f308c590270d8cbd0bf476ceafcc2607918d8b5fa20b37bed734f1c9afb7548b04164bc3704e903d861ae9624ee7c18e40465d3ed030d620d0ae39dcda758b696c55a3d5312a4e32baa8ac54b6970b9dae04e2c3b6a1962456c17683abc3c35c5212b7171402dd31081b3b1d0fdb6c8fa350df75227da9f95d87b665d047e4c7eca19467b302b8ce533a22216d97b5f885b754e8fe51c8c49bf2e09d743d60dc88b682337e40ff493781d48a2c9db4ee3f8aa41d5587b5943f46d702101f6754494ee93170dc8ea6b11fbc70ea1eb997d5b4f7922e1ed17a76b40c93b2820d6870050f1d4defa4c796e517b4c681ee4e0d7a283a0e3bf9be6a49b1e4b1dc10ad58fee0c0cac6397ef9d2bb4e185247bc4012f246963bfb5de056de9f565edc00d28f6c0d36dd463dcacf6797d47aee8b98ceb349dcab79034e237443283138275bf7a257712dbc2d82e2191ec81ae03505b28bf59a4c534d68ad58adc829e32d313f01989408b01f3b059ca682c50ac2995232fce8e3a0b4a6d96519122018916df45155af1a6c031c7d7757c3db02e0c3406ed1be02a578e4bf6fcc6f7e71fcda6384abcff8f6a9d56988898614995650e82377cbc91940fba72cc64bf79e9d84f4e9b0330c2ce856ebc625e748c134fb4641308ce80497e7b064eec100ca2a68a3f40b9d79c7a35021cb310ce1b2101dad756af4fc8ab02f718e376368cb3fbfe03b46279bb708736ec5514a48113d9ccf1784256b58e5a135a0251782c598ea673875edf312430b4a498a229e54da52ac605c9709a9e20d466d27ffeea4a9e88a6c012c3f463f208d7877ec0b410e278c90777d6eb56ebc442ceda5b1204534988935f4936e5a2a404995182e92be51f81e147f306c9e2d45bfb072b9faa3cb0cf335fdf534f4c9d9e73000bfc67e6803ae850625c54168326b745ad1939f46feb0ad757a4019cb3b53635449e4980ae63355c2ba736889b10be33b07026ecc6e05d92c59e01f3feca8779bb36b6cde0c07cacc3a989a7bd2bb95a7eda76b9436ff8951cbd4e4ebd31e8e3d101afe2b6b6c3cbcc07dd2f57134b6b2acd02a72d6b3a471a8ee31dff15820afc5790aa5f46f8c7a59b72a9a2a45b7f13c54d9e067545ad11f142945aa7b6b08afb14e01266347deee917cc2996cadf37bfdb8f6fef449a0de06546b57a329769d6be1879d874ae35fc654ac12956304c4ceeb0376b59dbb9d871ee78a20682842cfd19b88a6042a0bee3d8fc4f5fa5562bcd59cbe460bf314051de756703e885e3afbeb06733d768c99bb23424df378ecf2c966a374228b9e923dc88ff7059248ee95c5c56fdcdf2f8e3add356fb065ed90f34cd574b92ca0007fd110e56d9215c83d3f796048ee2344abea37cd1e13c76b8333a1f12ccaa3ffb082328b725a90e65904a9da82616c2d7c1283bd356b72958a8cf063485a1f16d489870192fb7f37b0fe7a2e22261cb4ef4f7f731b58c38179d931311419a04b7ecbb50ecdb63473fb5e7e40b2815c858704fab996b402f521633f9d8a80666b42d1effa69522a00cbe6a28bc2f93d6654e2a974bceace093646fc62e9f9122968dd362084f41eb9986461c1920c55389b2d7de9015d810d4ab1a428ea1e30cac02ad2a4cf4f7471111026144d7a12a49aa8a43df40f48fde7a273538d4dff8c2ad6f5d35480cdeda0c742d93d7df3a014ead10e11a1ccefac673252170e7f90fe7c8385446514730c5a4e4a943c23503db2e030f051545aa1236633b1a583666837b728fc559d2812619793114aa417052c0a8f06b64ecf7cbfbef0d015cad3fc0882b1096e0983aa04ddefa7aa136d996a1ead02914f34ad1aa6ba4d12a4ef7a496b68c4f65e33a4aff56217ee7099ac55a2c76d8de7670019080cc8989ec0f81c6a07e20333c52b8a8c85e7a3677d071ed8bbde8db6c3867d20dd00caaefbcdbc6539a1d2933e459108b23cb794e388e598ec61638406fa12d11ef3253e9f5ea8e4bca3cbe3bf8792832ff94dfc7ea0651b6cafc084131e491a0c85c7b4c486c2eaa2078ed43fda53ef4e73e86ec389d5bc19a33e0a8f7b799b41f22dc2ab3160b4cf0f3922ca183e9e9f69eb1e7918a7a2e5ea2fa5b8b947ce5467aa26e65e35d3340c26daf9805fea719d90ee9742f9c128b5450ca48b1b9b3e3dd5ad2353a28c66dc142a1a8bb16d00ed0ce422d5a5cb63771cdd784c46221f5b0a8a743e13efc98209d1eae45b1a09a0ee05f45c30131f1a479546027607a4f97524a7a3c3e27b199586790e034f813f90dd15f1c9d741d1b3992fe22efb5c5979b80733e414d03d5093e873921be6ae8ce70b9ee428c9811daf84d2e9e3d56f27870e7ab1fb273bed0a4f356e2e0ba9df6dcfc9acbd1416964b681ab77bb6f4d5245399fb41b2dccde9e2a802140b7ac3957d3fd480b9c13027ac2ce3a76521d37325e30e7045dbe66cb87301b56fad79ebea3a1f2caaeb7b705cf7239024cd3605257932ef8928cb1dc342cd162ed36afedac92356df04b458f2983ba5a478ea9deeb9063b8238967e238b34a73d659a0c2bbae678fb53ee21f0d2eb6c5e2ff975f01c78627f0b5e7b12f566d69a6869c1fc772dc0141c25fcb436ceb86b577e3fced3514f774572d76f8e5f3881c5059d135271aa05b3f0df981d9a1ab642baa0ae693baed4a242074f5b36f6e0df2165b174c9fde59fddecc7f698067051289d1790ea5caf0742806620cb96de16c81b78223acf7978656f6d94848ee7b1681599b766ae33cd6e12c2356b64c3b974d2fba370938b4ee80fed9a7f458c3b28fe18fe8cf23a52632b5310bda401229086418873305786deb59dd30552d8d0c08c8fb7f643ca1d22f55470e5c164a66acd8d8aac7b46935196c872e362932103aeeae7e268a48e2006a8b8eef0de78d785757e283ac325b54555f4574d804d969bbaa7f98ff5f348703df425078f0e8610dd6dad5d5b3578600546ccb7a5763948b71c93f5ede2ca90143ef1427ac88b83c120a79ec07bc5dc793586fb3a7fbcb3642f24b68da7e9211cd792f6dd64f8909827f414e98f6deb47b2376f006cbb08ec0c2d8c06f40d97c162fdc4d40714b2c541e517534e26442bf03ef92b615e867371ed673bf9d938dedc6fec8b277869af73b666bec14e783a8fc1645dab70731f6f9cfc56c81df6c8493438464cb96b28a44ad32b51e1965605d8c24e4b00c86034297a5cf3b1844613ce4a02f2dec4bfdde53f4264b9ec81b9d03ba82822632f187b152ff98cadf816fb4696df02b2964532c641436a1b000703fe240c5894f11608c90cc346922816a13892118d3b8a288ae999f6fb99554aed9206934cc41e11780e5b57d42f0d514c3614addfa3bb23421567dd82ee07c8c8cc8dd64a781f5c4edf5f240f96af33cb8e91d76a52fba1626e762a60ecc6e9d66b77a84a2020112d89e407790b33592768b97db88dd68b95febd3d0ea189cce968a09a47e04497a4c577da19582a3049f1be496c');
INSERT INTO public.chunks VALUES (38654705664, '\xbb2547bedb040379fe2c5904ea435639740da6c23c590d270ee57e4626f67a26516b1beebc772f2cc4370a12cc32b4fbda73477fc579d5059da88e92a40940be08d621eebf6dfdb1f81add8649d382853f2f6f1b85ab67c90492776fec7f54307c363bb7d698c78645f7210a9513507dae67a3c39fb8d53983a62ad3007226846d16f04757738019efffd4d10792afd8916568658e5eb2fc244d0dc939f765e496b409dd2fe9cd109757bbb010391dc1199f6408b60862052bbd8c31cf99f09278489670a70b099daac0377dfafef956b8dd832ab47f7bb4866e24d0f02ae1266883dcb23c00daadabad5348785e16114b2c3d5cbdebd4bdf0bdcf6c7b2b5d383874939f387410919e64997c79cb56c3e3af8e148a79c4fe085959cb4267cb006a482dadfabbf525517fc7c0d736cca28fad99d0bff8f7cce413c799562053c01b87aa226e2cf35c358ce3b738b6c82c6e508a5d6bad39a5c69631fb2539ae11cb2bbfb4a60dad5ce1b065f09b128d5fc544251e604310eea5c5adcfbba8c85559534d5eb4ef29461994a523c48fcb4b95408834e5de693b24beabce3af8f6c7d214f3acce9fd23c7892b7991c9bbd9069ba2bc8c124b301fc5481f5c9d0027d98fcb6c00bf9a502b6f31e36605942db8763760edb0881811947c55cd8907b387337b2f537a8a5b2495a9d1e0d0459294e8016c16bdf0716e182996ecc231e22d0504344060dfc90e7e12bfdac5bea8135ad79c3ead1be36e8fdc152389b3718a24102e23bd004e349c57a33c0a6736e0b2c8449fd1b1fbd35066460250fe4e38048366e9fe48bc068cfbbb9d40a81ad9d2a7bd5da4c043137e5d94235c209a697ecfdcc05445c36ea6525833988b0acc91493bcea77825635d712e93e134b4f46a261889b0547dbf5f59a97920909d42660eb616f3ca66134b2e7682966fc393306ad6e17bf219cdf6ab476ebe50b0fa2f8152475c7579ed7618d736066ee2ebbc17ee52f371183915cd5f6b39674d9b1839bf743c2774dfd8461d81a6bfaccbec8eaa48acfdcae761b8146966051320647446fa510f14ee0d54fac9ed292e67d4bff63c931afda3164fd5e30503bbe10a98241a52b86dea1e70915fc8d731b0cd6ef576b5fa3e782be2eca646c4702efe8e38a153aa1fa95a7ff3d39829e48b5679b0828e9be194480b93039f9136fda400b9904117aaf06406406e69a69ca61e6b49e04f4037e9e77ec15eddd60fda781d85b993558142be81fd651aa927d9bad2a8e462b8ac675846f5a5a5e51e112f75436c5f8e3534c7bb1e695ab1674ba75a289f5d1bf47727543211f9b90d0a5bd18d60e8cd63a9374c615b87d20269b1da31155d7fa55f966c7dc455045f0ba8799e6f7f2dce29873dfeeac2c0438ceeec7df7696950fd0e5243e14d569ed5504010edbe37f018d12856b23b17417edaac529a8d89ea5e6243f8fc26b43cf86ead750b46493ca15d9304be2eb520aa35eff482d9e8a6127ee76c8a6e5e05f79200d3896bd98a5fb7d32df15f149e390aebcc7cd22acfee87b9aeca9ecd4bd0e41fb7a1a0f590ebad4bf8db876ffaff65a7993fd049765e54172f80e1b84bd2636d34c534b51bda02aee94e7a89d59aabcef1deb8862c88ef34504ebb5797115c366d742e03799d1c1c1c43d2e11f5b2853aca237bb55f7231d05d75c6fd76afb70549ca2644855facc5ca40d6a6f94ffe26d4f2b580dd0d2c664ad75169d0577c706112a5b7608173c94e6d5fb887649df3566463d221883055d0858bad53ae5527b91bffe2967e272f6d689b2913049ae4cf0b9608ea4c4f0928373add0b52e5ce5d438d1582aae42d29a4e869930a13221a4040b11b580d0efe475b0af635893b1f48fa9ceded4902101a86c51f2fdbf0cc60863bf497db086ca8bdae6b5bb03317f37f0a144996066965653cbcdf5c39027ccacfb68622f1cb10858eacd9ec4111da060ab4c250c7fbfc1fce480e35d0308afc8ed2');
INSERT INTO public.chunks VALUES (38654705665, '\xd56902e40f8bc6fd213010520258be475eac38b24d81f3531a901f117ec0c6ba836a22bc21825706b41d460aa026ff0c42181396424652535c92fb0ed661520a1d2794d7259a1e6e9d4e8c99c30fcd089a80f490fc123f1f10e36664f67cfc3f0fe48ace7d8d1624f154a4040705d52005403e9d562cff818edd1f363ce58d09f85b930b0eaa6e236bc52711e3b2fb53ff28d9825202aa33b691579aa6eef68ab0ee3949c4e6f194c2522a968b757d064cb8166d6de4002eaca9e723ea1f3828734a794334a3cbc84c945ccadea14db9d98e7f03a156bbf9333cc601');
INSERT INTO public.chunks VALUES (38654705666, '\x8185002deb00aa809a881e1697dd6f2101c8062d4a56ad21ca9a59563bf24cd5b610ceebafb5ddb185a0ee78892ee52a2cad90550da1b777361c3ae23c1496c921617278a13806164cf222ad818e21b74c001ff324c3008d8d1e9a178f6f56babe5b83c3c9cb4b2e27c74850724631a6d0c10d3e51480d6d5932213ee8a161e1f44dd037742c41474e42492429d4942d9dc91f480ecf218e2523c4d98f21a1302f276107f6e736d1f456460a3f1c381666b4f628c5b9610848748531fbcd96dd08307b07a91761e48edd4a8c92a2df1989e65212dd955f55d8a08390');
INSERT INTO public.chunks VALUES (38654705667, '\xddeb4d81b08456098b7d09cdc9cac01c408b62e8c478c2d29b40e15b7c935ba9d60e5ca593192b70237d7d4bf780ef8af113c649a267829fdcdcaa4e73999ec2c9c7a60b5ae1ca578aad2e3f5c70bfab93c514adf3ee5c9e0f6935a10370f1afaad26103e7416ce21b77587153967c9b71552f676a8d9d2b3fcef1a36d0cb4747f90033eaa2f7805577d2f232043db725c5b9fb6ef2f296e0ecef255956362c0475774b9976a97b90bf911f27cbf15fef7afbe7fec007aa8087e85ee5d3c443c28bd66aa34cb997e17636ee941a3e1c768023cf17f7ac668548592c7');
INSERT INTO public.chunks VALUES (38654705668, '\xefe57a406bacb99749364f275c0ccbca08c2be680d1101de0b48e2b6cd7516e2161c487f23cdec35d21ddacd41e56776bf418bca6655b0b10a4055614de62f509f71e19a6b13ebd0abbc9e27c0b84279b5619bff3d1f5ce7e59cf8b455633d8585efb6580adc4e5d7c352bf1a4ed9d7ab975c86fdaf8e22a124785d057f751b7a318ca01e4271a7a6b232226491f8d918e15b32b1d7743bdfdd640e51b664ff2f5d06519a8dfff9e39962ddddbb1a59184092cf022a24af4a3f318bef56da970f7f657a1b9603d864fedcafb5098a4baf82fbe34d93b59b33874fc69aa66ea174e04c993517d15eec46341eb7c40945d2e6ed901bbd5aec16fb7e11400e2f312f51fad45464f715d5b7e4947f45443a89eb18f4dd6b05c7c6bcdac19dc727e8de6fe23d7b4a451b15669dc5ff12cec1491bd3e9fa5d57621640dcb4d291fce0292125dee38acd438e4b3729d55e7ed2418c91c45745b6fabd53d15a5e319f046b75e5935f1e03b94d70aba67537e38022f08a40abcfffffc2897767e30b4ac2e0b512847ad079bcc629db939866ccb3fd3947479132f737fb0f686bf079f440f02bb16caad91f5ed25');
INSERT INTO public.chunks VALUES (42949672960, '\x17b7e63d7439f8d6e3528be0232946b1627e8892a6b143f0b885eb69bd62aa6f893ada066e440d6c6e8d53df56e39b4d37c9aab3828f36d9f33bdebc2426c3706dba50c659d6f64e4289297eea3e66210fe3fb48865e00ddc645aff883e263fba2181f34b2918c645348c641cd436b738d5500328baccfc80418c67a81511eb06f3685bce1f9b5101cc3c57eaf109c1677bfff8d1c8a94a11a993ad46b18081896c140fc1e9d4e14e391b2e5605f588aeac1a6fd89306c5e1ea140f741d5ff8f3e2b131380a73ed4f888f25ae2980016e74c07890b9fc95d9b45c836a82addb879d39102a4fa1ad9fa0f4b58375db68bf41149c41b53ccb997a8e46471bf4cd086b97b83e04640d8d2773fa6a008b235aaef7acb4713809d27df82ccf60d44d1bbd52d465f404ac959312917890f0ac905de4b15e33482f5aaf15661fa23e49b9fcc0c130aebef7b3fd2b3e8b3e88776d06329fbd99a298f4c83d490e6c2790b4804fb5187eb5221622c2b5696ebb00353ed494b1ab5824846f3f1c35c9ecda5d54c48528a5bce994f6e215324109f89c40555728f3639774839c48108d5dfb33685e88a5bd85f0c15b9a5c38194fb0a6afd2d09f1b7997ffb225e4b6cedd1c7dc91adfccbef1bbfe8fc4cb396e3c56babca6fba351523879825dc0352a375ae40214fda5886581573336642b61825960c74f521d5ebd19b9a58e477a38b9bf5a8fd2d23fac35388480befb0a97cd67fa9e81e0831efa19706796054fd67f75bf543fb25a3ae849d8a96366b87f94a2e1d532c5ee39250d5ec6f680eac08f7e5f9febd0ee319d2e35e831393dd96830cd53f91bd69a0e0f648cb9bd263c2b4d7fef90691bf1f11cc78a80f15f1eec5a5e2079e9366b6078c28b1b53cd14cef59dbf74b186509f4289b26331456cec61236f7fc9d21649ad4957fb94b528921106448f582751a797554fd30f9146759f77385ddf1b04bfe3c5c7c2588dbdd7c65f0cb941653d4d01ec2c8a0da3c30a1f5a99f3356923cfb64ec3e78cf7d0e8c30187ff49cf4822a3239bc764d8af888c29f266a90249071fc7a24a225b573615c12b95cd4e9925ab22543d1f6dd92748cdc604c0ab2122dab81ae1c9526cc6bf72fb7020148dc417597b18bf33710646ffab46666c578e0f4d238128ec8fe2aad3a0a7986f93c0faa3d3a8259b63547ecb6ae14edd394a0457ba53f4646b3730ff6d55146a5a261f4458b9388361a65e51f7a965fad02b2f4496770e9f60d01616d563389799d0e2db4637ac6388940db59b193e6b24fdb0579a6945d12fefe661f839549c2c93365b54266cfd5d79d4072b24ad8d93ed487896df9755f5341e681955e06015bcacd79f0885ffaa84c2248c06fccae9ab564de8bb52bd8e0ffe934f3589b7731da9aa995b76b4346f5d07da5c9c8fcb70bf0e8d7da45d2bc82bce00ba2d1071de7029046853bfe86d74819dd71554f6caff147a91c3b306b894ac5fb7fd367ba6b5e11e7b204f9aa2ccac7d5d08e75e440145673c3165505b596222abe0f848790e68716f5938f640645ea97f7f203e24e7715d155629266db8f3be2d042f01c6ffe7ddc995266e88c8b356923c77b4a31cf7709e1ed4912aa09a9ce8611984a53b506f71d9f0dd9a7af3dd652e5c396140f2914dd2f48b944eccd1e6487d8cf6ce0366eb34fb90618d727b0c5f0c0699f631f509168fee9debd3339b19e56ae8b267ad90e62be4f10bd12040275780bac8ac5f65a97a08e8e4be48b9e9cc7f35fc24b03fe35006d6bd3bff5a733d28c9b0ed13006540965381b3b43a301aab117097093e49e1a9c333b47fd92ecddcf3b440a5b35364d52c6738bb248948d64de5930d1e6b5879f0bd31f311671983a7535789566d36042b8c522f28bbf88941ba5a35bf43e72e4614f44dbe873019ea4ec2d7b4e4fa3cad0ce7243e553f25f52ebdd1936685fcb2065ab6a23365c67029be61753cf626c8ee50e54c00d794f57ce30aade6759aaf2a1b0aa02b069812037eba9eb8ed564aba03034b363b9d2cd1eda74217d90fc');
INSERT INTO public.chunks VALUES (42949672961, '\x996f610859984d0009484be7e87394d64b32ac1e4556de6736d6cc48d321c2dee83a084d809badcb9cbd6350bc3f7b8380f13ceaacabaae584be9fd5b7fe439ef421fb52e58001999e459c92ac2599b8c28c162197c8689c582afc6910b65262f67196697a932e2206c1365401a94c373a08d7a90d561ea27e612a59823fc6e149573870dbd0cae6c221ed0e1ca153d37b6fb7b54881befb47cf4da0766d4ed93151aa4bb274e8463856b283bf19092e301164b3ad5730bbe2b6f8eb2a4e4aa87ae6cf6ee72cc43a8e8472cdb8fb130e0be1a2bdcfee4dcf64d6d3a85842ce6e9068c67f70fc54a2751e5dd3f43fc8f27a141293349fd674d4c4180d19d07e12754e0d099443b41a20a669347cc40547e05a39590cc507a91707bb9db9a3dde3fa8bcb796e91acd987875c959d2ef073d3beecaef393a7b5af162a2e3a72b88182bd54ce1b2668d810c9dc3bffd9c9da96d3c6b9239ff045b931463fa43d1480db6ba3e628492f849325bf0eb264547d1c828a53c1f6a6d5cb11064a7bd1228f8fa0c38d624d0b050e7a6ab31b6e691439b539e213bd16619791e23eaedff67086432198e1d43ae9e8c5b448e7e0bc7d8c357d874905ee1ff84e4e897f45f408c46cc665bd8bcf6aa78418cc28b7bc3e385dbf1c7d588755ee73f21ef35dbf028c85f56f6a6ccf70836bb3169c43f9d48d515af401ba0abedf313b34b301a217515a7fcf5e');
INSERT INTO public.chunks VALUES (47244640256, '\x980b871c03debac8e76e72a071038abe1b4e66861d61edcd1b2dde14fc9a188ad031064059e93477cd3915431715423a7dd2691b05cb4148d4414245e331e73a542d2df4a4afdea53344c82d661c38eab3adb07db296d6b6ae99ef01b05ca44d0a25b597b89d7dd7f150ef616d170bea3233849c846163875e70ab4d13e1355242524f0297111a5c87a7d318215cfd1a315ca5c5735c88b1da319f33b5191af7a1596e3d066b64716d4d7458e79a37bf22847c82bc0fdfe6996ea8555aec5ba6a2601d4a7555d778f7dc303f8b4bfad126d6b64700cec0908e2d52a1080dbd68122fe05370605dbf503a3cffc0fbf04ed2e4f3f9bef1c2361015d0a819c28ccfa8609fc88e15a66cda1fa6c54e705060228d8fa2f47fb4816c33cc88e89f938b689e8d30448e0e64c7c7a840f07d09c8a96149873cd9d952b86f0aba3829b123183930f84587f3583075b8a1577d0ca49f5d8fd2b57efc824da3d80dc40066d0f9bb91a4e98a85e9a5c5f94878e22603496194a85ca0780c6371083546e05e455c54a2810141c18651228987eb8e3700b2d4c2a3dc916b1a09290a33b5cda786cf2c56592c2c4cacdb45f701057d6a7e4ece684a49103ec651be11ed5d8e11c8f360b9969079ed26517846fb2d7cd5551fe19b3f6f1325de55bbdff5a96ab6d724dee8ed0628b120ad5d7c25b3a8fb0ec64923a350b9500ef26fe2f7ca912db94ab00f339cf2dde0c101707d090d911388b770dc4c8cbfedb6f806fc8b01fb4633c680a892e5f2700ca456290b5c2b7ab084b178726ac89399835ef7972b365dfce29ecab6ac526f0dab9e7160013b4d2a0f86ec1c348b51bfe34aa28f853999b7960e12935a4bf6d05e5151a4c7987239a97ffad0ca7e628a3d04326074adcc82a3ffa85a124985af94a6096723876e403ed92d087755f64881afb6a8ec32ede72a7f1def6c72f61b160baae9bfa36c173287f389d637bb051a89fec55148eb5b356dd3bad72c54f564c2dfb6648bfda9f0f861d1a946414d01ecb3f1145a56078ef7188188d4b6e1237b6d4eadeb17e35c785b558d0f0bb07b313f21c3f118c7730ecfd59b2e60f41a8010eb8120af8f601ff8dda404c401251dcdb945775ab1810cce5bf9cc2b2e0fcd48f49411eb3fb680e66334e6540169c92e0f1112b2f9dcdf1ceebfba067872855d83c3f32d70214f5850ef7857e279a77902db2cff646a63937bbd24aed6b4b6f3531178744881210cfaa4ce8813bff7c3783445e1002e2b5fc3331e2ae3330052564ee48a238abdcf97cb3d5408fa57be7c90de7cfbae8b959f7ca88e7828468af6e1d6138c0a3d2227a975c33cfe9602b338e365c07c2297d40acadaeced9c488cdbb8fcd964730ddea8448245385dbd49757229f506108bf258ccdd5fd728f532c1772663995c1439cda483810c4ebcfd892a1ad059082f356cb0a7cec04f484eee067666e8eeae623dfa23c5741d1a98f98cf1ae74d17bb896222e875da4f6e99d6f6c84a98711c37551f576d7dfd17680121f6798c42300921450b4f23face06181c097c739eee2ff0232d21daf11955237b64b454cbda3074a31e86d8340c11ff17626fef8619f6ac7c0019949d2b028a66d47bf0656f87756f84132b929043a76dc8dcb7dd7f4b0f04e9df40b36067ef429a42a1cd6b48dc37e0bf0bf780a4f3339b467cf320a6923a2ea2eac3db90fe16a95c248ec411e87dd27882671e6092e85862e3a0d9a392a177c493d468ecff3d9d23ff9759ee951cda105f5a2972b260ab7681fdfdac8179e009d4c15e29b8ff74ecee059981a2b1234ec8fb8b087744950dab85c08c37343bfc10c11611f44f7dc767792e6ce0956daa31c5715e1c6d13c2255737f170bb4a9d4808f459e76815317f33545452ba1bc5b653950b374e60040fe39b2666dbd7bc67edcd52e1845fcde9e8d8682cfbcf34808af049ddffdaf4e64a8dacd269b9260e77b157f460a79acc0bd2922491cf06105d0e90c244c357aae42121e8da0a63198a6c2ea88839792c56a8cedeb2b3fe2bbe6ec896ec6ddb256c52947a3389541dfbed79f22ef0f11de2f933e7694afe805cbd49b81a43bc39fdecc9e1e9cc57720b0e10d2eb6abb3400843411e92331f94100840bcc543b696df385201e3887f87d1f7e08a048f7adafc2d8542617b381cafd7dce06b93d9d8f2e5a462b371e5323fc4b6d51de919773da8982b5800118e162effd6b12f45be36c743be8878710ed5a131de1302f02e8782f96de5280fd17922d2664c671c6a418153aad5452f101fb381711b5d4204d3ca3067eb18798f1f232fb1b54bcfc98fde52a654c3dca541a00bcd7cccb23b9a7b31891291053e8d5c1044a301d91ae14163ffa3ba8455731f4fa3fce27140f167e0fc7d2823020446cadf55fd7d9497c705344086bb9fd39e534ca5c117fe37507c8b548f6d49476c0bd2eb937196a9493c6067863dfbe1b66b4b410fd74728178a95160a223a3a9d323a06b5ae3c82b6c525d5e6dddd8dff0716570697404e4cd9fe63c72f08bb29a732e3fd8058020c6c1603170f958f9fa4596353f2ca02479e9fbc1c5ba71c13031294772f35483c2290612eabcf4fcfe31ee98c4439c0bf4df4d099df040f428596f036a63f1bbd9a570270dd62fda0ccecdddbccb6d105ffdf949458703c9435f04512762130601ba051763b05c2e7c62f56a860da75e2e0959b92dcb1e180351eef450f58d60592c47e5ddc7b7d729ee5bb29eb6e5fead4576f615dca179636b6f2d11931177255ee805902b96ded21788d598679b47ee95194b78adc9d1efecd267eeed5c472eb614452201ccd0674073d1f677e80b7d975135f797207162877b2b86d2477668989c705fe1c5551e797146a0e75c6ee044fd3f934dc4eb2e0e79d1280736ecc012210afbb92c256510b2a54b1094db1f3a0b89383394ef6c998f6c803d434cba74596229887a3e99ce24a4888f50aec08c184d167c65b5e169ed8fd021c7ec85e9b98cc5341df4763300e83e3d35147ab4792e554d96d51456d8baa7615b410ad557ef0c8c9798c30d9a6c4a726eb33d41add7f38def142aeb14e');
INSERT INTO public.chunks VALUES (51539607552, '\x230b3d8f4ae3792ef04120f1b9a36d0d60591bfa6cf50704f9336f7fd664534192c3fd6701e460c1ec1bb3acac2036122914b51949a61e959e8d55767eaef9eeb73b19c4735c6b6873ae81a09aeb7773545defaaf2b87201107c249e1b20b9ff3e781260386be55185206263d256d0826d257bd9db965f596816f12150c381b0d8f9a4b79c846f16d38e5a7a29724cf04df7ac47057f0de9ff3b199312b5f9a128144a7af9b3f6645d4ff08881c90e38e689ad9897264c28c92dc88dd2d63eb2630ac8be1828d4401e9bb3b3407da3e9c5514b3e6167bf0583542975b7144888f51702de3ed9b76516421791521f163181bfcd3050bb9888ac72ab0aba46f22f25e927fef845fac2792a392f7c60145a7f65c942c28edab81849760c3a36e9b1c454f7dc8ac6116b31e494b1f179210ce04ba1f4a93ad09377508d77c72b06c0f580a34c730567c60f489743204046afa4dee54036bba1253b9f0c3149927aed9c8277c0386afe2d1378bab04ce82b0ddb7f3909565d840e3244dd063f996a967db7e822ef8418e2ae1533fd19f333cd70f57d681c76d3d32701e7d67d99779277c53fbee8b38aa44097b86091594556ab6e3ba535c8bbf35194d56481f01129c6dedfc77a972410b689e79063d652e54ee81f35d7885d69c11318876aa3aec2abf24d917cedc697f799e05077ac4c0a167e9e1b4966586417b447caaeef4ca4fe93991e3ab955c3afc70194d148f95bd47213686954266142891c730c452766b42df8e0c4f288d386cb11b172b8e244d04b1dc1202043c09c95abf70d1349d957c9beab7b8df57db01c9d39deded86dcf55e2f7ad3d0ca54fdb105c63ee860f84d6311dc3a3d0fbd319b76ecdbcc4b96137235c3372c8cbf478feb63b4ba4c4bdd99191c4d0a46498ccd8036a8a7951ac778429a10ba2b981aa6f0c87b8096ee88f994610a45be6e8afde2d698adeca528a7e2811b5e53ccc35c392c8049035f5693b76889312b97763b15625052374c71fd5ae641b1af78a9462170b5f373f82eb7abc99613fd0631f865ebda14f82cb39ebe124ec0f89115879da32960070b532d53c4c1fef4d48ad913a60d12aac0073cf674255433f26e756a1bdae4ee1137cd83e99db560c40ec39bcfcb87387263bc8add66792c3eba23202f29b8e6f2cb7684908da477c589621544abae7730bc91167b26f4c2635501a9f544c4046868d4577df299f539ef7fc272314f7b2be249fdac77e2948d1cced382f497890864f53c058ecee2ebef8d20bec40c2ed636e5ecf73107a0527c3dbcec7847785840b8d0f4f9957e6ffaab1b302634ce0c98ce0838fd8baa98742304ba8b8e5870b8ddfdf16614791cd629f039ef9a1b4d3eb4b4d6fe1ccf3e74ca8fd5fb857d5da2a10e2a9f40fd2b4b5d2d00ed05561a314bb73206455e0e90dc92d6a42d6d780d01abe7d8a4e72107718e6fa318eb3f79a77ea63d076d0534403a8ddff0f536a5791d97b2158191318be499f49577d0150e967d70da0c971aae6ab4ea59b83a738f31c3cdd9860bc3cbcd0a188429bcd0f49ad9f26918710ae5133b7b5355389c3a46b7b9effebe9e9740182250afc29b918a805c21fcfedd29a52d7a3ceeabfb34a0107289944e2dc6c7da032eb1aab0a76bd6e489ba9b6246adad767dee53048d34f16f3568fb82027bb0a1ee7de7ecc3e85d542e522487639f7a58f9f4e63304c7b5aab13932cf4fa8438f279686f6d1c377a6affca8ef406fc79b59c4ab3be9b81a7a91852f3ad2ef61409a870b2e019f9b9ae015a96e68e9b787ff19451eab401aba92e832adb7e59c704ccc1e3b565b5f1b444d8eee847f194d4da1f165f5575e6e8bb1afc609cde7ff06c7e75c6d8d1a5');
INSERT INTO public.chunks VALUES (51539607553, '\xd797f9b5615b8f98ec306094823881161237d2adf0fe0a3d7b49caaf9aba369eac70fab4f969d12ef3b4c0a43def14c0b1fd12eb52ad7b13907fd1ff1744c280d2f082b1262ede7ae06fa31fff7e116865a2de387523a566a94a9d4d0f81e1465205735d6ba34f8c3d4530ca1b7516fd468dd0c73202d27483a7ba29e60fb4dd9a27e602363b0a3607da6dddc4b96c3f0f55687e116aed00069ae71f308cc0278199bec875a99df032bf70460cb312b928c35f206695e0dc3bf054735d76d370eab4feaeeb7f58c86b28010d2aacef21b56f4d2f1e4a62b855bce3bdc2ae9475e8a6d266a6e7fe791ce487c3c5a2d0c831e0b9fbd516b0bc3bf3ddbf5f7699cd');
INSERT INTO public.chunks VALUES (51539607554, '\xbd0f6c376c843dba6b010b899b079ddc58b717b3e0c0448adc9404283b534b93f7a6dec13bb9b913cc51a7f832ad190ee064f7870c7c');
INSERT INTO public.chunks VALUES (55834574848, '\x294811638788b1d4df08bea376c55de5b674b71867247f7ddde953a6522af755f4e059316f5a2018f47d2f130c8c60a4e750025213fd4e7e9360122f87734a318c8690a5e59d7f74dd1738724f0a1cafc6e22fc125346489a8a43fa607038675328d2f554ea90d580b08878dcdc136370981b41b9a30d1b8a13d664e826db0a004aa38f4476c5503c21f6e4c21e0046e8f95407de1fac337e994b6c64cf94462fd3a958e93838a8f356072ea882cb4df002ab05cfc4f07d79fd446101c2b28e8bb5901848468571800fb7fa9305498f10051ef18c14301808226ba6424b02a51cd560b6590f481acb06b193470d26c82b2e79c02bbb55826467ea8dc6b47354d0dac86d2b5f276b5428fe081e654970c9907fcb2fba8cc074183463791614ff4dc6b238c6ed0ddc2c44b9454a00a31ead0ee75f666a0c2cde414c7f0093a3e744a6607f0f673100de6d68770bc2694ad76da25eccaa9dcfaad76a924e3c4523b41c5c149bbcfae0198ef35b4bb6f5cebc1afb557725420f141f7cad1967789334168dc64e562546cf9ca5caafdd27bc7c24876fa06d5099e4b4c45fc32a7c8a3ba8dc6962fae5c3ce476758f3396d9ed4e6e3c567e5c495b3c55b75a1c766177cc62cec3715820453f8b78c6cdbfd27a08c0600e904169f8c159fd9e292dfc5970fb35a6d494329f5ad06a2001d53e9fbfae8c176b4fccc8f42c88e7821cf3b9887e636492201e8453c6c9a8f820cfa69bf56e7a4e98233d694a599447db72429544fab7591af91bdbcd6675288888fec1137472e6b56ce9c753ebcb84a6fc44d35a8515c97a2da96b94547a10d88b19f74c502ff0d889f7d3228bda82b569f4b35ba9b938c14be9dc9fb4ed6fe834ec99d9c29dafe1d84a3439edacc022aa2b5ff471d015a6ccf526517715f3691e87d823581fea971a1cdbb35235ca43fafa4d7142dc165af972ff2bcbad7664c5e7e2229f20ef8ab49591319b8ca2c9158a399a3de081dcd6a5f04e12b786dd793530e6f6c28b74dc25bed5d4d113b13e310d33d69a26a546b71cca93b925b8a088e11aff676dbdbc0e2b8cbbafc5a845d423786fdf36d71f23cb02caee964568366d75948b3564bfd9a335ce95a9abebf2b85d08a2afc5c01aaab113510ee6d7dbc8f5ee1fc12f6c74274897c328d1c14f76d17370f693a142ab9a23e8f09636126071c59e5425a5ad934056c1660bd70c4710cd8777ab7d987849f9a3a30905f0df404129937eccb9d64c0ef072b281fc840d27abbe97346219afc91e2841ccc2ba3e9df7a83c99e6a6d07d6f55030e1f62ca7217046f504c2364bf5e23155d85634bb8acd38c8ae86840dbf5b9b9510700d781e5561b14f0d3227ad9279e83350c505e3b5d88f0e23f84c145e1efa3cb47af0ffbed156acf047478');
INSERT INTO public.chunks VALUES (60129542144, '\x56b098ea7219f25238159734e3ef347a32092ebc629511cfb2e3be0b4ed24cbd279c10d64930958e1a4e5cedc6477c049ca2adf9f36665c7eba695704bac3dee82cd6bb93a743cf6c1f594361a48d4e7322f84f558d6f69e82da069cdcc5d7357b68115ceb5746e3de604fb3a00b8ea370cb58d36b669f4135b289815a96c6ba2b233aea10e9040a3655705162adaa5637f92f6bb4a1e5612eebc12e8cb1aa4a1fb196e098b28ec5f87ec5731de7f99426089c5dc9db7402da90f6c8c943e165cc1bd5e0e6b883c40d23d8f85e1ef113af65446a755c6e3bec05146de04755dca170488b2bf70b82762b911387fd89e7c219efcc222854e721622a0c844bbe9f2a2cc5f14c881082ce94412dd9d64d6fd4d327d924c8f245be8ed061986e03f12e16db0fe15b4ec28fcdd8f8510855cd123ae6b09773c2f0929cac9aaea6da848c523ee286f7ee34e4ef057709c1f5b6e593afa3b7b392b567769830c84d19ce6578deb23dda45c439e237f37c4dc9c8cbc89f79a2536c6f4506ca64ac15bec7a6c961bc0eb3d2ae0874630b49d9ca76926ffc8274c40c83a6e6e3818aa048a2e5043c64984489a1c5fd0a5af0aedb6ad4d4830750dcb88fd89d7769ebf984134cf9394a7679c861c3d261246f1b81a5e40244118448bcf5108886b4d73ac40040645b7d80c0df30b00043af504c503d0b95656d1e41d2796f9f4b483770e048f6e67a81db5bb47cebc9c501f9b2efdb6e38b5de39c456c370868c9c5347296da40de1ed4c69059c2b79673e2e3868a423f33729b1a8919faf2a724ae786f836f6a209cea6dc74cc58081fc1ebbec18355ec46832e7661e951f93377ecde4c3dc20fb8e90e63484877cd2dcb902b1305b1c5700ff1ad590e50eb623852d6ef12d959fb2a0dedbd7b271a87bc71f060c6b6b82252371e081097a520d4d770a73ac5f9b1cbc41a37bdd0acad37a4529fed29c55d4fb86b6b8cf7da0a1e9b0011363d61b393758aa50a92bcf6427d02e2b24a5d731e5e40515562a7b427539a7340f3332383dc26e843023350f630c839de977aa4fe49672f0e0713734f288e9aeb999a73f5c0d64f1a2e018a7c963554013f60ad3d017b2697ccb1ef7417c0ad7808fbd684855227');
INSERT INTO public.chunks VALUES (64424509440, '\x8696dfb7eaa9b21e845c5ff38e019eb4b9498e794ded739f475299873fb9e48152d4e75e19ccb79aa6fd6e13ddac6deb3e4d34c4630e6c5430937b7c14c7326111ebfc644aac7ec46d9fa8307b81831e94016b9aac4d429c07a17e81bfbb840ee1ffb78d3f1b075550a730dce34235f87c09bf0e3216e58b133e20fa11067d006a11295ac86217ff6ca50226ae56448a8b9f5009ba1d1b0271e0d810a655e82922839a73dcf31c37a98d990f46faf30b2a8c5b1322e22151a8c653a90538a4ebe32acb57b7e3e4290015a0ec985cf5fd8f2221ce053db653b81ccdf358a0ccaa15d998037b0be1ba1d8babd2263f4adb7b0dbb27ad960adc82ee5387226c0c3905febe7c748541802ef97a7d6b78e588fd36a515a42c33114e4d1e81c1fb54843108dbebd9b08c3fce4ddec31202aac545b764c6ddd08f8a7fb788ca3b2579277435069d402e1a150a9ddb1335a457e932ac9c718ea49bd4a238b5e4ca9c8d2f6eaa0e5d5b7a88c4349893c45f01912c4343bcd668fa2c041360ddc04a08c9d47760837eb8aac4cab0241717f9acd1ddcba052f5cb30ee0402b15104b8bb164685dde9f9fe61c1edc7148b9025d14e5bc978f437722355ad0fa65ff1e8a353747ffe7fbc16c95ffdec8d4b0de99a5799018775eea3814d63afd2d4a3aad9627ec7ceb9e5edc1b1d7f7b13f4bf5e5ade813ae3ae74481ed188c0415eb70221cbc94d3222415504b704e77a6a249a344e4f77de86a2307b0662f6818914b9a14b803e0a1d161a3a6362e19517fe01d0a66a0fbf3166477483c7e74ac9a4bcf9733f46a5e99cfb10ddafe47e8c33817f5159042a57ac8f5d328397da7b1c6e78095524ac2cff63adeedacb38937bb5e49ebd058a482fc0c46fc6d780a016ab51c566f8c9e88393d4fed910d70fab15f73fb3a3eab7aa758d61f27e4ddf255884bae40e66c6cc3cc6cb36fd6f20dd703f3cac34645f7fc964b3f31912d8122ed4f70d5cd7e8d53b358a0780b1d5038a0e069b8112d431b91bfc95eec653901305d8866b4f42d54608a0d9370903ca3490ffd9ef182b863f47db7985e16dde23b76e14026dbdb564665088bf9645bfdcdb44190b5f55cd389b885ac5d3ffaece27f0d12af39f30c3ef6eb2416e05c80b3d3af8d2b17285b93e6c8987b5f935f79bb209e34ff12675d77a43fcbab73a21e2bf7702f2c082deadaa62c63286b462c704cac68cbe1f7c5aff96f76761bc381fe4e014f8e0e21ce1e51abe9843dc1ac9d711b3c0e006eb96b5b9a9a31333e4a78c3eeafea0e3622f300d089e83f0d0ee6a4a4cd58cb1574cfbbb7eefc99aa46139c55bf6e79a80b7e07fcd84331fd5e608b70a623c73a8cd506f73d96498fa3766ba15db25f6ad806ef2b15cd4e609b5af3f9231732a1c4883c140421f73b');
INSERT INTO public.configuration VALUES ('MaxJobRecords', '0', 1798940254.851003);
INSERT INTO public.configuration VALUES ('PurgeJobsOlderThanCountDays', '0', 1798940254.851003);
INSERT INTO public.connection_types VALUES ('azure', '8afb7460-68ac-482d-9efe-d2153e298741', 'Azure', '', '[["AutomationCertificateName", "System.String", false, false], ["SubscriptionID", "System.String", false, false]]', 1798940254.7365618, 1798940254.7365618);
INSERT INTO public.connection_types VALUES ('azureclassiccertificate', '3f0b9bf2-ae92-412f-a7ba-9bcd1110cf3f', 'AzureClassicCertificate', '', '[["SubscriptionName", "System.String", false, false], ["SubscriptionId", "System.String", false, false], ["CertificateAssetName", "System.String", false, false]]', 1798940254.73697, 1798940254.73697);
INSERT INTO public.connection_types VALUES ('azureserviceprincipal', '9733e1f9-c9d2-440d-b6a9-fd09f0fe5062', 'AzureServicePrincipal', '', '[["ApplicationId", "System.String", false, false], ["TenantId", "System.String", false, false], ["CertificateThumbprint", "System.String", false, false], ["SubscriptionId", "System.String", false, false]]', 1798940254.7370644, 1798940254.7370644);
INSERT INTO public.connections VALUES ('cloud', '15ee68b9-29ae-4a76-84ef-fd2d1450744b', 'Cloud', '', '8afb7460-68ac-482d-9efe-d2153e298741', 'Azure', 1798940255.4969862, 1798940255.4969862, '\x61f00cfb984393c228631fc66e93c382509c65213394b435b6b06b4e795ee97baaad17189dc6b71d5dc12b08553cb333cba79068d20868256dfbf7c8efb9ea8855882e8bd8cfdbdffe763a68eaf91abd0c0af0bb3dacc5680918946812acab0962');
INSERT INTO public.credentials VALUES ('ada', '36f30526-d7d1-47b1-9abe-f30ea922389b', 'Ada', '', 'ada', 1798940255.231005, 1798940255.231005, '\x61f00cfb61a5f863d8fc7f0ae265d8de16ad48561671b39535e8786fbe8e946c056af486c2d24d8d78155b49262ab13d9b947c15');
INSERT INTO public.dependencies VALUES (4, 5);
INSERT INTO public.dependencies VALUES (4, 3);
INSERT INTO public.dependencies VALUES (5, 3);
INSERT INTO public.dependencies VALUES (3, 6);
INSERT INTO public.events VALUES (1, 1, 1798940257.6319978, 0, 'state', 'Submitted', 'operator@example (process 15305)', '');
INSERT INTO public.events VALUES (1, 2, 1798940257.6319978, 0, 'state', 'Queued', 'operator@example (process 15305)', '');
INSERT INTO public.events VALUES (1, 3, 1798940258.3499982, 1, 'state', 'Starting', 'worker example', '');
INSERT INTO public.events VALUES (1, 4, 1798940258.3499982, 1, 'state', 'Running', 'worker example', '');
INSERT INTO public.events VALUES (1, 5, 1798940258.4270046, 1, 'state', 'Completed', 'worker example', '');
INSERT INTO public.events VALUES (2, 6, 1798940258.5689874, 0, 'state', 'Submitted', 'operator@example (process 15408)', '');
INSERT INTO public.events VALUES (2, 7, 1798940258.5689874, 0, 'state', 'Queued', 'operator@example (process 15408)', '');
INSERT INTO public.events VALUES (2, 8, 1798940258.5720048, 1, 'state', 'Starting', 'worker example', '');
INSERT INTO public.events VALUES (2, 9, 1798940258.5720048, 1, 'state', 'Running', 'worker example', '');
INSERT INTO public.events VALUES (2, 10, 1798940258.5779996, 1, 'state', 'Suspending', 'worker example', 'The runbook suspended itself.');
INSERT INTO public.events VALUES (2, 11, 1798940258.5779996, 1, 'state', 'Suspended', 'worker example', 'The workflow suspended itself at Served.ps1:8:48.');
INSERT INTO public.events VALUES (3, 12, 1798940258.7289944, 0, 'state', 'Submitted', 'operator@example (process 15411)', '');
INSERT INTO public.events VALUES (3, 13, 1798940258.7289944, 0, 'state', 'Pending', 'operator@example (process 15411)', 'Waiting for its 2 children.');
INSERT INTO public.events VALUES (4, 14, 1798940258.7289944, 0, 'state', 'Submitted', 'operator@example (process 15411)', '');
INSERT INTO public.events VALUES (4, 15, 1798940258.7289944, 0, 'state', 'Queued', 'operator@example (process 15411)', '');
INSERT INTO public.events VALUES (5, 16, 1798940258.7289944, 0, 'state', 'Submitted', 'operator@example (process 15411)', '');
INSERT INTO public.events VALUES (5, 17, 1798940258.7289944, 0, 'state', 'Pending', 'operator@example (process 15411)', 'Waiting for job 358f05a4-45b4-47a3-83fe-ca300587a4a1.');
INSERT INTO public.events VALUES (6, 18, 1798940258.818996, 0, 'state', 'Submitted', 'operator@example (process 15413)', '');
INSERT INTO public.events VALUES (6, 19, 1798940258.818996, 0, 'state', 'Pending', 'operator@example (process 15413)', 'Waiting for job 1877c6cc-1859-4cd8-8475-9ca34be1695a.');
INSERT INTO public.events VALUES (7, 20, 1798940259.0599923, 0, 'state', 'Submitted', 'operator@example (process 15415)', '');
INSERT INTO public.events VALUES (7, 21, 1798940259.0599923, 0, 'state', 'Queued', 'operator@example (process 15415)', '');
INSERT INTO public.events VALUES (7, 22, 1798940259.0599923, 1, 'state', 'Starting', 'operator@example (process 15415)', '');
INSERT INTO public.events VALUES (7, 23, 1798940259.0599923, 1, 'state', 'Running', 'operator@example (process 15415)', '');
INSERT INTO public.events VALUES (7, 24, 1798940259.0690045, 1, 'state', 'Completed', 'operator@example (process 15415)', '');
INSERT INTO public.events VALUES (8, 25, 1798940259.246996, 0, 'state', 'Submitted', 'operator@example (process 15418)', '');
INSERT INTO public.events VALUES (8, 26, 1798940259.246996, 0, 'state', 'Queued', 'operator@example (process 15418)', '');
INSERT INTO public.events VALUES (8, 27, 1798940259.246996, 1, 'state', 'Starting', 'operator@example (process 15418)', '');
INSERT INTO public.events VALUES (8, 28, 1798940259.246996, 1, 'state', 'Running', 'operator@example (process 15418)', '');
INSERT INTO public.events VALUES (8, 29, 1798940259.2500136, 1, 'state', 'Failed', 'operator@example (process 15418)', 'The script ended with exit code 3.');
INSERT INTO public.events VALUES (9, 30, 1798940259.577994, 0, 'state', 'Submitted', 'operator@example (process 15422)', '');
INSERT INTO public.events VALUES (9, 31, 1798940259.577994, 0, 'state', 'Queued', 'operator@example (process 15422)', '');
INSERT INTO public.events VALUES (9, 32, 1798940259.577994, 1, 'state', 'Starting', 'operator@example (process 15422)', '');
INSERT INTO public.events VALUES (9, 33, 1798940259.577994, 1, 'state', 'Running', 'operator@example (process 15422)', '');
INSERT INTO public.events VALUES (9, 34, 1798940259.5839887, 1, 'state', 'Suspending', 'operator@example (process 15422)', 'The runbook suspended itself.');
INSERT INTO public.events VALUES (9, 35, 1798940259.5839887, 1, 'state', 'Suspended', 'operator@example (process 15422)', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Loops.ps1:12:77.');
INSERT INTO public.events VALUES (10, 36, 1798940259.797989, 0, 'state', 'Submitted', 'operator@example (process 15438)', '');
INSERT INTO public.events VALUES (10, 37, 1798940259.797989, 0, 'state', 'Queued', 'operator@example (process 15438)', '');
INSERT INTO public.events VALUES (10, 38, 1798940259.797989, 1, 'state', 'Starting', 'operator@example (process 15438)', '');
INSERT INTO public.events VALUES (10, 39, 1798940259.797989, 1, 'state', 'Running', 'operator@example (process 15438)', '');
INSERT INTO public.events VALUES (10, 40, 1798940259.8049893, 1, 'state', 'Suspending', 'operator@example (process 15438)', 'The runbook suspended itself.');
INSERT INTO public.events VALUES (10, 41, 1798940259.8049893, 1, 'state', 'Suspended', 'operator@example (process 15438)', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Handlers.ps1:14:13.');
INSERT INTO public.events VALUES (11, 42, 1798940260.104002, 0, 'state', 'Submitted', 'operator@example (process 15444)', '');
INSERT INTO public.events VALUES (11, 43, 1798940260.104002, 0, 'state', 'Queued', 'operator@example (process 15444)', '');
INSERT INTO public.events VALUES (11, 44, 1798940260.104002, 1, 'state', 'Starting', 'operator@example (process 15444)', '');
INSERT INTO public.events VALUES (11, 45, 1798940260.104002, 1, 'state', 'Running', 'operator@example (process 15444)', '');
INSERT INTO public.events VALUES (11, 46, 1798940260.1130142, 1, 'state', 'Suspending', 'operator@example (process 15444)', 'The runbook suspended itself.');
INSERT INTO public.events VALUES (11, 47, 1798940260.11402, 1, 'state', 'Suspended', 'operator@example (process 15444)', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Child.ps1:4:26.');
INSERT INTO public.events VALUES (12, 48, 1798940260.3629827, 0, 'state', 'Submitted', 'operator@example (process 15448)', '');
INSERT INTO public.events VALUES (12, 49, 1798940260.3629827, 0, 'state', 'Queued', 'operator@example (process 15448)', '');
INSERT INTO public.events VALUES (12, 50, 1798940260.3629827, 1, 'state', 'Starting', 'operator@example (process 15448)', '');
INSERT INTO public.events VALUES (12, 51, 1798940260.3629827, 1, 'state', 'Running', 'operator@example (process 15448)', '');
INSERT INTO public.events VALUES (12, 52, 1798940260.368012, 1, 'state', 'Suspending', 'operator@example (process 15448)', 'The runbook suspended itself.');
INSERT INTO public.events VALUES (12, 53, 1798940260.368012, 1, 'state', 'Suspended', 'operator@example (process 15448)', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Branches.ps1:6:13, with the label ''approval''.');
INSERT INTO public.events VALUES (13, 54, 1798940260.6910036, 0, 'state', 'Submitted', 'operator@example (process 15463)', '');
INSERT INTO public.events VALUES (13, 55, 1798940260.6910036, 0, 'state', 'Queued', 'operator@example (process 15463)', '');
INSERT INTO public.events VALUES (13, 56, 1798940260.6910036, 1, 'state', 'Starting', 'operator@example (process 15463)', '');
INSERT INTO public.events VALUES (13, 57, 1798940260.6910036, 1, 'state', 'Running', 'operator@example (process 15463)', '');
INSERT INTO public.events VALUES (13, 58, 1798940260.7159882, 1, 'state', 'Suspending', 'operator@example (process 15463)', 'The runbook suspended itself.');
INSERT INTO public.events VALUES (13, 59, 1798940260.718, 1, 'state', 'Suspended', 'operator@example (process 15463)', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Secrets.ps1:4:5.');
INSERT INTO public.events VALUES (14, 60, 1798940261.1540065, 0, 'state', 'Submitted', 'operator@example (process 15487)', '');
INSERT INTO public.events VALUES (14, 61, 1798940261.1540065, 0, 'state', 'Queued', 'operator@example (process 15487)', '');
INSERT INTO public.events VALUES (14, 62, 1798940261.1540065, 1, 'state', 'Starting', 'operator@example (process 15487)', '');
INSERT INTO public.events VALUES (14, 63, 1798940261.1540065, 1, 'state', 'Running', 'operator@example (process 15487)', '');
INSERT INTO public.events VALUES (14, 64, 1798940261.1690135, 1, 'state', 'Suspended', 'operator@example (process 15487)', '/tmp/example-i1m_k34r/runbooks/Thrown.ps1:5:31: not yet');
INSERT INTO public.events VALUES (15, 65, 1798940261.5729942, 0, 'state', 'Submitted', 'operator@example (process 15521)', '');
INSERT INTO public.events VALUES (15, 66, 1798940261.5729942, 0, 'state', 'Queued', 'operator@example (process 15521)', '');
INSERT INTO public.events VALUES (15, 67, 1798940261.5729942, 1, 'state', 'Starting', 'operator@example (process 15521)', '');
INSERT INTO public.events VALUES (15, 68, 1798940261.5729942, 1, 'state', 'Running', 'operator@example (process 15521)', '');
INSERT INTO public.events VALUES (15, 69, 1798940263.3790195, 1, 'state', 'Suspended', 'operator@example (process 15735)', 'It was running when the backup was taken, and may have got further since. Find out before you resume it.');
INSERT INTO public.job_inputs VALUES (1, '', 'Served', '\x61f00cfbe9ed0561a0412e1ea9a964487b037d05927ff5e7e307757d23dfcb2698a705e627d57e7cf6c7966def2f62d47e5cace38cf9132b338ce32b3427a6c2', '\x0b0b2b2bf7eb9ed3c94ea0d6302a4ccb4a585919f7559f247bcabe1e76c28ee5c0230f34634e38cb94e124548c00f91a3b6aa094d5de30786b2b688603bf258ed4ff7c1188ea23ca527180f3d2f1f115db23e2a04104706c49ce724731089d3663eb0848253ee631b5308f7bfe82974ede9272d1e243eb0c2cb2f494fc626c31115045c2d834', NULL);
INSERT INTO public.job_inputs VALUES (2, '', 'Served', '\x61f00cfb52d38993e25147e1c694659abf2d754539f9bfa245983f235a7fb5c7c0e6729f851264005cbc16810fdb5f74f3f86c85cc068fe1d581e6767c64f6fe', '\xd753a28f297cc0c9c7f9db9fa27f68b79fd18ec816498e8051dd65685d301224798a394784a0a3f6340fe25eebfba59bbfa0c7ac2adb6229e0beb0e85148b2627ab7d8119a0a4e9913657e3de768c17d812ab5bb58a48db3547d5c8c5826c96914eda8b8e8b3a3c812f04eb8828fe94eb1ca5775ea3e7edddaa5e5fba03fe313bdfb1da4852e4c1d794e4516b7a38991cc9cc4f606074fec660abce39441acbf149d446725cffbe67db32664d611c99983b686e4629b8c86baccb7700f1e004741dc3df931939455d8f5e13cc445f2e69b8d0b62d68910', NULL);
INSERT INTO public.job_inputs VALUES (3, '', 'Served', '\x61f00cfb3092f8497b42c56bb4833be34616ecf9c9bdbbf2df4c29f81a8edd4aa15e305c624f7e0af286df64bfffdbe44855e16a52a287bbb1fbdce86c3f3c55', '\xd2f5e6c09c5158d673147ccea827aa512d07132f9dbf4d06d6654eae2e0cedc0daf4b5f85cfe4e8b0d829012888aa878e6fffce8c14cc26f8a57c88314687c2ceaec9a52059664220cdc726728e2bf69344fa41e265a3ee1fdfb8d0ed7437f2310ad89d41c108aa1e1c7eb5c7637a2d316e6fbb419d4d5b47d71091674427819506d99398e0d', NULL);
INSERT INTO public.job_inputs VALUES (4, '', 'Served', '\x61f00cfb858a3aa7b626b309c6fdedb9d0a10e88ca5e77225299c4dd4b4a56f63f5ff6dd65bdd9a88338e8718812a8c27115cc60f6723c7a2af3da4a256d526d', '\x', NULL);
INSERT INTO public.job_inputs VALUES (5, '', 'Served', '\x61f00cfbd5f93a17cf674be8a2f492736137b2fed1b2a76c3e6f2b4c313396320e892b6ed60b4a8e6c98b343a2ae20d4757d4ab5fdd38d1a1bc99827145b51a8', '\x', NULL);
INSERT INTO public.job_inputs VALUES (6, '', 'Served', '\x61f00cfb1a7827d805badecb9b86a2b67161aa949d78a06648d448e4d881ed38866ee069baf93d9c424decc9529657bfdc46954ca84edc4977c65648d74a26ef', '\x73e832ffe727b0e9c02e5199635568045e95e86dafc69c5450fc7e329151c5b5c708eb8f49a5ca5d59a034d91fefd85780d5333ba621dea0274270e5a454de95d278e5b6686da5366b04fb59a3780d86cb19e7741d5145b5b5763f054f727c32abe18ee18c8b543d3276cd3c9fdc34497af80ba98105bb500a47e9c3711845b874e630ea45e4', NULL);
INSERT INTO public.job_inputs VALUES (7, '/', 'Finished', '\x61f00cfbe83cad72199fc60e7c73329a6a77ad7c9f9db3cbe2649bc8c3281a9178c9bcb8a8964f2bc1310192fa1c503ad46b6ea8f9e826b7da0b1f05251d7974', '\x931b61b8e509fd07dd27bda129e5fff75d76a9212ac5a67f57035286a763b1351e77ff0f05746ad428cf61b60ff054404bb9a4fa4293cb3fd58b4aa3130d343ba1698362333488cce3a37e69b0b7672fab2e1cce9e3a4250dfaec4f9c194bdfbdca8d0c006f0ad91b7216a6148a84f933d128abb9fb2b43eb2afb10e', NULL);
INSERT INTO public.job_inputs VALUES (8, '/', NULL, '\x61f00cfbbf9d2cae0b2e873b2a233bd40178ed28447e71009036c297c156d32917fa9992bcfbf4ac735a48f2137df1cce5bbb7aedac08050d888540de983405d', '\x3e391c848e423fc5b71c54d6dd40a99d424667e67258b9cbdae4df3305aeaf7bb4bd722c5b8d9c05d43af2aeb5398d34fd86bd064b6112c9b6ebee16cf82cfbfe3ab53cada62a5a13a82ce00db3287435b5cba6d504d4eaea7896c7975de8ccfea437bfc4c58fcc2ce005c841b096cfb5a92f8f7b64b0689ac6477f5', NULL);
INSERT INTO public.job_inputs VALUES (9, '/', 'Loops', '\x61f00cfb4f9d9956315760c5b3fff46619365f6f38e2538b9550bbdc7c0e53c1cc23b8011fa4c3576ffdc29e4329870db716f339bf724cb733de63710f0591fe', '\x4a4800e8b2c61715b08aa834c52c42c6ec32c8efbbe63f2afc1bb7fe47676b9ab29a6e71150df2afbec24dcfc6997f905df985ca67ad728eeccb722e4003393af34a366c73b7643d0790094aca16df7b3221d63e79e7a455cc7d79b31e84ab6f175a3f18ce494466fa054081eaa1bc349a10abb24ade1eb49fb9884ed852de216f5344e58192375dbf0929eee60218264943f272dd40b46531cc93abedc17d9eb25ceebb9ea7a9a356459bed4d0f13e2ee06460f4cb2ac12056a5043534ee6bdfd8ed943c616b7d89384b0fc2f5843587598322d', NULL);
INSERT INTO public.job_inputs VALUES (10, '/', 'Handlers', '\x61f00cfb960d5ccff1af7284186a1ef93af0728e6c04c5ae4bbb6e2116396e4ebd1131d0c85340bc9b6cbfa5af56eb82f5f97d79b2b32355e2c26ac1fa52bc68', '\x35f7d60bb84ba30ab17a4eb93482a455ebf9d139234333fe8a2140f858dc5f6542aecd42b096f5c3fd76051c13b4d88bc56af3005766ffade424eb70bbc6625a5f7bbfa4f49ec92856af10ba0a59ee9fd3bf40c1dd7990647d49b927c3a0e71a7b4aa1d41d846278af022d48315443b00118d8c842e19f77cb9a0a98', NULL);
INSERT INTO public.job_inputs VALUES (11, '/', 'Parent', '\x61f00cfba29d556fc2ebcb1e1eaec845e0fb8dcbf77d3ddffe08500d8e45935ad773ea82821d67670c3251b1db14d8964580d92f785bbacbabc41f4bd539d4d9', '\xef8d625e543d22280529f1d6d436514d64ac7d56cb8c6cda3110cfe8b89905c46a5efe081306815b6704f6983cdb9deba9d8f63211826f58d8c6e86301c06fbc6c194a6bc5dca1817ffdc8485447f20d9dec043027c0b3a51db25cb69906edf8c7373a33c38c6d56dface560b1a658c43f7ebcc45a37f46cbcbf45a5', NULL);
INSERT INTO public.job_inputs VALUES (12, '/', 'Branches', '\x61f00cfb04a10606095da6b6158614da56d8de544359647fb3ca920d6e9e33830afdd45c5e90b1e74ce80243d09f79568f4d6506c2722074f963731b810b19f6', '\x2c0720f6ee030b28c896ab4187bae3e18ff8e1a68ebd15e9da1e81c679df605b380c422ce94b5c316f6341c1b826af2367c1129080f63cb0e37b00b2affe78e8eb30996cd03953f1b3f558f464e709eb1b48ea0cfb1c85f2ca65d3aa3a304f0343b6578f9802247c025547b24344a253bf27a4268bbcc6835b66bffc', NULL);
INSERT INTO public.job_inputs VALUES (13, '/', 'Secrets', '\x61f00cfb5a0271aa0a2e923ea290bd2b1c22e1e5d70df901f5234a364c682d76a93f9df546d8c6069ff49f92a4466ef1964cabd37fd47eb8aff61bc4e96717af', '\x0b2618e0961480c64844c72c9923bcfc15d74b5e1bb7d491c178288c2047a472afdbc47eacdf7ca88807239eb584ec6065045e4ad9e28e56ed5e964f10fb8cfde2cf5186abf679e04d2e95317150be9394d7afb39d86d133817bb19e6765839a92436724f74ea73f6400c91d089dfbe975a683c29ab6550a113bc405', NULL);
INSERT INTO public.job_inputs VALUES (14, '/', 'Thrown', '\x61f00cfb24e6ebb37eddaf1a3e403310e4e83b4623f46dfc58a3b3348c6832e77eec9ef606b68e6230dd555c7f07561e8b4f623eef77b0b38fcb33305b54c4d3', '\x8ef46d393c6c380503f68bd03bb1bb02961e10e67e3372420c67e21ce7ff769fcf18b250c5c124b3e0469f8dbbe489f57f98b216202506945797d481b75e2c94c1e0a2ca2ac69d32979ae4b7da4cce0ccb95014fd2f9ccedb69a56226f508d165ba383a36c77791556a1ac2b2c3c2b7242fc39a77f11101dbafbf134', NULL);
INSERT INTO public.job_inputs VALUES (15, '/', 'Crashed', '\x61f00cfbc3093460ae51144d8c66fdc3c8992ffc13ca8f56cafc1d18125d1e0042f6ebcd892bfc95ec518282c859e009756439a06b0b665b661bd691237b1839', '\x89c13337baeef0b2c3e8f40cd316249a1c5121dc2b22426a1a13a1047290bd2be3f86f149a51403e65047b70fad06e011ff04e39218e5578d915b401b8be4a4c51876f7ff6e4c7faf5a17d4a109f366eb2202c72e0274abc0d65cf1380660e37b9fefb0e586acb139e0ab52f30ef9035926f815ce595a1a97769fd52', NULL);
INSERT INTO public.job_modules VALUES (1, 'greetings', 'Greetings', '91d4b3721d0ebc2329ae8c01241c2f61294f4c16f4182689085e11186cef56ce', 192);
INSERT INTO public.job_modules VALUES (2, 'greetings', 'Greetings', '91d4b3721d0ebc2329ae8c01241c2f61294f4c16f4182689085e11186cef56ce', 192);
INSERT INTO public.job_sources VALUES (1, 0, 'Served.ps1', 'ff045c67fd88fb3771f988ad14b31540649a19e00b3076ff252d6614298a41e3');
INSERT INTO public.job_sources VALUES (2, 0, 'Served.ps1', 'ff045c67fd88fb3771f988ad14b31540649a19e00b3076ff252d6614298a41e3');
INSERT INTO public.job_sources VALUES (3, 0, 'Served.ps1', 'ff045c67fd88fb3771f988ad14b31540649a19e00b3076ff252d6614298a41e3');
INSERT INTO public.job_sources VALUES (6, 0, 'Served.ps1', 'ff045c67fd88fb3771f988ad14b31540649a19e00b3076ff252d6614298a41e3');
INSERT INTO public.job_sources VALUES (7, 0, '/tmp/example-i1m_k34r/runbooks/Finished.ps1', '0d706ba3835b9255f2317026a893c3a97a118f271e0dbf9aa3b1236327b615ce');
INSERT INTO public.job_sources VALUES (8, 0, '/tmp/example-i1m_k34r/runbooks/Failed.ps1', 'c6057e756d01a0243b46767bd90785fe8161fb929eb376f2237c4370701c5f60');
INSERT INTO public.job_sources VALUES (9, 0, '/tmp/example-i1m_k34r/runbooks/Loops.ps1', '675d5d707908513f769125924b52d285524be475fa387732fc8b67a604dde127');
INSERT INTO public.job_sources VALUES (10, 0, '/tmp/example-i1m_k34r/runbooks/Handlers.ps1', '49054d3d54b23f59d05667c23442e766fe784c51269cc7e4faee05512a0c6f62');
INSERT INTO public.job_sources VALUES (11, 0, '/tmp/example-i1m_k34r/runbooks/Parent.ps1', '2b30ee9ca2d62f53509f2ed3d2724065bddf4733b945311642b6b40ed45cc447');
INSERT INTO public.job_sources VALUES (11, 1, '/tmp/example-i1m_k34r/runbooks/Child.ps1', '5a13325c786fa7a8cc74ee7d38e7c02cfa1d2b6063c9d813b5626425463dff14');
INSERT INTO public.job_sources VALUES (12, 0, '/tmp/example-i1m_k34r/runbooks/Branches.ps1', 'cde3f4d99b8154970cb12aa7946bb4a6f78fbbc3c3930e5986011ab26c0fae6b');
INSERT INTO public.job_sources VALUES (13, 0, '/tmp/example-i1m_k34r/runbooks/Secrets.ps1', '3642d72eb8e5069419cd543aa91a997c7e28cf844a39d995731096e5b69ef48d');
INSERT INTO public.job_sources VALUES (14, 0, '/tmp/example-i1m_k34r/runbooks/Thrown.ps1', 'f676d2c584108d71fc9da8f60bc35d17340008ff1c47eb777de55b4e87033e2a');
INSERT INTO public.job_sources VALUES (15, 0, '/tmp/example-i1m_k34r/runbooks/Crashed.ps1', '856a122ba3b04d1e3e61cc82bdec6e2313ba63fb37fefb7600ca3776423502b9');
INSERT INTO public.jobs VALUES (1, '8f4329b1-d9dd-4498-9fde-11ca69f76efe', 'Served', 'Completed', 'request', '', '', false, 1, 0, 2, 1, 2, 2, 0, 0, 1798940257.6319978, 1798940258.4270046, 1798940258.3499982, 1798940258.4270046, NULL, NULL, NULL, 'served', '', '', 'example', '0543568b-1873-41d2-a5e4-f1631e8fb6de', '03ff276b-d4bd-402d-b9b7-cab3c96ad42f', NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940257.6319978, 0, NULL);
INSERT INTO public.jobs VALUES (2, 'c2b6d398-0876-4693-bd14-a3c16f2360b3', 'Served', 'Suspended', 'request', 'The workflow suspended itself at Served.ps1:8:48.', '', false, 1, 0, 1, 1, 0, 0, 0, 0, 1798940258.5689874, 1798940258.5779996, 1798940258.5720048, NULL, NULL, NULL, NULL, 'served', '', '', 'example', '0543568b-1873-41d2-a5e4-f1631e8fb6de', '03ff276b-d4bd-402d-b9b7-cab3c96ad42f', NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940258.5689874, 0, NULL);
INSERT INTO public.jobs VALUES (3, '1877c6cc-1859-4cd8-8475-9ca34be1695a', 'Served', 'Pending', 'submission', 'Waiting for its 2 children.', '', false, 0, 0, 0, 0, 0, 0, 0, 0, 1798940258.7289944, 1798940258.7289944, NULL, NULL, NULL, NULL, NULL, 'served', '', '', '', '0543568b-1873-41d2-a5e4-f1631e8fb6de', '03ff276b-d4bd-402d-b9b7-cab3c96ad42f', NULL, false, true, true, 0, 0, 0, 2, NULL, NULL, NULL, 2, 1798940258.7289944, 0, NULL);
INSERT INTO public.jobs VALUES (4, '358f05a4-45b4-47a3-83fe-ca300587a4a1', 'Served', 'Queued', 'submission', '', '', false, 0, 0, 0, 0, 0, 0, 0, 0, 1798940258.7289944, 1798940258.7289944, NULL, NULL, NULL, NULL, NULL, 'served', '', '', '', '0543568b-1873-41d2-a5e4-f1631e8fb6de', '03ff276b-d4bd-402d-b9b7-cab3c96ad42f', NULL, false, true, true, 0, 0, 0, 0, NULL, 3, 0, NULL, 1798940258.7289944, 0, NULL);
INSERT INTO public.jobs VALUES (5, '16260c5a-abbf-4e54-a8be-0753ff770a32', 'Served', 'Pending', 'submission', 'Waiting for job 358f05a4-45b4-47a3-83fe-ca300587a4a1.', '', false, 0, 0, 0, 0, 0, 0, 0, 0, 1798940258.7289944, 1798940258.7289944, NULL, NULL, NULL, NULL, NULL, 'served', '', '', '', '0543568b-1873-41d2-a5e4-f1631e8fb6de', '03ff276b-d4bd-402d-b9b7-cab3c96ad42f', NULL, false, true, true, 0, 0, 0, 1, NULL, 3, 1, NULL, 1798940258.7289944, 0, NULL);
INSERT INTO public.jobs VALUES (6, '5d4f00d4-d92e-4fdf-af77-a0d8dcd5a9ac', 'Served', 'Pending', 'submission', 'Waiting for job 1877c6cc-1859-4cd8-8475-9ca34be1695a.', '', false, 0, 0, 0, 0, 0, 0, 0, 0, 1798940258.818996, 1798940258.818996, NULL, NULL, NULL, NULL, NULL, 'served', '', '', '', '0543568b-1873-41d2-a5e4-f1631e8fb6de', '03ff276b-d4bd-402d-b9b7-cab3c96ad42f', NULL, false, false, false, 0, 1, 0, 1, NULL, NULL, NULL, NULL, 1798940258.818996, 0, 600);
INSERT INTO public.jobs VALUES (7, '9f3b4cd5-6880-4809-8a35-9de1a9a12e3a', 'Finished', 'Completed', 'request', '', '', true, 1, 0, 1, 1, 5, 2, 0, 1, 1798940259.0599923, 1798940259.0690045, 1798940259.0599923, 1798940259.0690045, NULL, NULL, NULL, 'finished', '', '', '', NULL, NULL, NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940259.0599923, 0, NULL);
INSERT INTO public.jobs VALUES (8, '7bd06cf8-1dac-4f83-9e54-476863511519', 'Failed', 'Failed', 'exception', 'The script ended with exit code 3.', '', true, 1, 0, 0, 0, 1, 0, 0, 0, 1798940259.246996, 1798940259.2500136, 1798940259.246996, 1798940259.2500136, 3, NULL, NULL, 'failed', '', '', '', NULL, NULL, NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940259.246996, 0, NULL);
INSERT INTO public.jobs VALUES (9, 'a55704cb-c29c-412d-954e-2d19f29da3b2', 'Loops', 'Suspended', 'request', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Loops.ps1:12:77.', '', true, 1, 0, 5, 1, 5, 5, 0, 0, 1798940259.577994, 1798940259.5839887, 1798940259.577994, NULL, NULL, NULL, NULL, 'loops', '', '', '', NULL, NULL, NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940259.577994, 0, NULL);
INSERT INTO public.jobs VALUES (10, '2032078e-7fd6-41cd-9652-617596d1c5db', 'Handlers', 'Suspended', 'request', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Handlers.ps1:14:13.', '', true, 1, 0, 2, 1, 3, 3, 0, 0, 1798940259.797989, 1798940259.8049893, 1798940259.797989, NULL, NULL, NULL, NULL, 'handlers', '', '', '', NULL, NULL, NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940259.797989, 0, NULL);
INSERT INTO public.jobs VALUES (11, '0379f74c-81a7-47c1-b24b-b45065da02ca', 'Parent', 'Suspended', 'request', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Child.ps1:4:26.', '', true, 1, 0, 1, 1, 0, 0, 0, 0, 1798940260.104002, 1798940260.11402, 1798940260.104002, NULL, NULL, NULL, NULL, 'parent', '', '', '', NULL, NULL, NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940260.104002, 0, NULL);
INSERT INTO public.jobs VALUES (12, '97b1c05a-c6fa-4624-860b-c54f66c6e5f0', 'Branches', 'Suspended', 'request', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Branches.ps1:6:13, with the label ''approval''.', '', true, 1, 0, 3, 1, 0, 0, 0, 0, 1798940260.3629827, 1798940260.368012, 1798940260.3629827, NULL, NULL, NULL, NULL, 'branches', '', '', '', NULL, NULL, NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940260.3629827, 0, NULL);
INSERT INTO public.jobs VALUES (13, 'dc3dbcc5-e135-4724-86f6-3786ef527881', 'Secrets', 'Suspended', 'request', 'The workflow suspended itself at /tmp/example-i1m_k34r/runbooks/Secrets.ps1:4:5.', '', true, 1, 0, 1, 1, 0, 0, 0, 0, 1798940260.6910036, 1798940260.718, 1798940260.6910036, NULL, NULL, NULL, NULL, 'secrets', '', '', '', NULL, NULL, NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940260.6910036, 0, NULL);
INSERT INTO public.jobs VALUES (14, 'b1d3d25f-276b-4ef1-b418-9a7e5995a428', 'Thrown', 'Suspended', 'exception', '/tmp/example-i1m_k34r/runbooks/Thrown.ps1:5:31: not yet', '', true, 1, 0, 1, 1, 3, 1, 1, 0, 1798940261.1540065, 1798940261.1690135, 1798940261.1540065, NULL, NULL, NULL, NULL, 'thrown', '', '', '', NULL, NULL, NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940261.1540065, 0, NULL);
INSERT INTO public.jobs VALUES (15, 'af237e69-8bad-4bee-a325-62d618a58d50', 'Crashed', 'Suspended', 'request', 'It was running when the backup was taken, and may have got further since. Find out before you resume it.', '', true, 1, 0, 1, 1, 2, 1, 0, 0, 1798940261.5729942, 1798940263.3790195, 1798940261.5729942, NULL, NULL, NULL, NULL, 'crashed', '', '', '', NULL, NULL, NULL, false, false, false, 0, 0, 0, 0, NULL, NULL, NULL, NULL, 1798940261.5729942, 0, NULL);
INSERT INTO public.key_ids VALUES ('61f00cfb', true);
INSERT INTO public.module_parts VALUES ('91d4b3721d0ebc2329ae8c01241c2f61294f4c16f4182689085e11186cef56ce', 0, 1798940255.9659839, '\x504b0304140000000000b10c235ec1d0e5552e0000002e000000180000004772656574696e67732f4772656574696e67732e70736d3166756e6374696f6e204765742d4772656574696e6728244e616d6529207b202248656c6c6f20244e616d6522207d504b01021403140000000000b10c235ec1d0e5552e0000002e0000001800000000000000000000008001000000004772656574696e67732f4772656574696e67732e70736d31504b0506000000000100010046000000640000000000');
INSERT INTO public.modules VALUES ('greetings', 'aa3cb258-8035-46c2-a070-daf0418b8c9d', 'Greetings', '', 1, 192, '', '91d4b3721d0ebc2329ae8c01241c2f61294f4c16f4182689085e11186cef56ce', '[["Get-Greeting", ""]]', 1798940255.9690013, 1798940255.9690013);
INSERT INTO public.output VALUES (4294967296, 1, false, 1, '[[1,1798940258424,"1 Hello done s-1 \n"]]');
INSERT INTO public.output VALUES (4294967297, 1, false, 1, '[[1,1798940258426,"2 Hello done s-1 \n"]]');
INSERT INTO public.output VALUES (30064771072, 1, false, 9, '[[1,1798940259063,"Gr\u00fc\u00dfe\n"],[8,1798940259064,"a warning\n"]]');
INSERT INTO public.output VALUES (30064771074, 1, false, 1, '[[1,1798940259068,"\n"],[1,1798940259068,"Name  Port\n----  ----\nweb01  443\n"],[1,1798940259068,"\n"]]');
INSERT INTO public.output VALUES (34359738368, 1, false, 1, '[[1,1798940259250,"giving up\n"]]');
INSERT INTO public.output VALUES (38654705664, 1, false, 1, '[[1,1798940259581,"a round 1 try 1\n"]]');
INSERT INTO public.output VALUES (38654705665, 1, false, 1, '[[1,1798940259582,"a round 1 try 2\n"]]');
INSERT INTO public.output VALUES (38654705666, 1, false, 1, '[[1,1798940259582,"a round 2 try 1\n"]]');
INSERT INTO public.output VALUES (38654705667, 1, false, 1, '[[1,1798940259583,"a round 2 try 2\n"]]');
INSERT INTO public.output VALUES (38654705668, 1, false, 1, '[[1,1798940259583,"b\u00e9 round 1 try 1\n"]]');
INSERT INTO public.output VALUES (42949672960, 1, false, 1, '[[1,1798940259801,"try\n"],[1,1798940259804,"caught first\n"]]');
INSERT INTO public.output VALUES (42949672962, 1, false, 1, '[[1,1798940259805,"finally begins\n"]]');
INSERT INTO public.output VALUES (60129542144, 1, false, 1, '[[1,1798940261160,"before the checkpoint\n"]]');
INSERT INTO public.output VALUES (60129542145, 1, false, 5, '[[1,1798940261164,"after the checkpoint\n"],[4,1798940261169,"/tmp/example-i1m_k34r/runbooks/Thrown.ps1:5:31: not yet\n"]]');
INSERT INTO public.output VALUES (64424509440, 1, false, 1, '[[1,1798940261581,"step 1\n"]]');
INSERT INTO public.output VALUES (64424509441, 1, false, 1, '[[1,1798940261596,"step 2\n"]]');
INSERT INTO public.passes VALUES ('67e274541af18d3d153f7a4977223403f4874e96b7573b8b41e7274ed84fe7f5', 'token', '', 'ada', 1798940257.2429836, 1830476257.2429836);
INSERT INTO public.runbook_versions VALUES ('03ff276b-d4bd-402d-b9b7-cab3c96ad42f', '0543568b-1873-41d2-a5e4-f1631e8fb6de', 'ff045c67fd88fb3771f988ad14b31540649a19e00b3076ff252d6614298a41e3', '[["Site", "string", false, "''none''", [], ""], ["As", "pscredential", false, null, [], ""], ["Wait", "switch", false, null, [], ""]]', '["checkpoint-workflow", "get-greeting", "suspend-workflow"]', 1, false, 1798940256.62802, 1798940256.62802);
INSERT INTO public.runbook_versions VALUES ('c7bbff25-e6fe-490d-91a2-5a05f43df6f0', '0543568b-1873-41d2-a5e4-f1631e8fb6de', '33a45835105e022423aad8b4b348bb87a5b4726ecbf2678ff4f69f1f5bb38e69', '[]', '[]', 2, true, 1798940256.837997, 1798940256.837997);
INSERT INTO public.runbooks VALUES ('0543568b-1873-41d2-a5e4-f1631e8fb6de', 'served', 'Served', '', '', '', 'operator@example (process 15249)', 'c7bbff25-e6fe-490d-91a2-5a05f43df6f0', '03ff276b-d4bd-402d-b9b7-cab3c96ad42f', true, 0, NULL, 1798940256.62802, 1798940256.837997);
INSERT INTO public.schedule_links VALUES ('c2ea89ff-f2de-4ceb-bba8-5126228bc892', '8e588ad2-dc30-4bb5-8c1a-3ceda7da23f8', '0543568b-1873-41d2-a5e4-f1631e8fb6de', 1798940257.0410132, '\x61f00cfbdcec505efe79892c38ec28590a66305aa1fcda55a735b2b75969854be290130d696b6f308157b0bc27270d6c4e1e25ac600595ffa5076438c657fb799b459581ea068af9f08d30fa6c842170b9e322277c3dd3d82a0089eda8f5a9b11182e3ba934f3372580adbc49be22609a0310334ec3589f42c835dfe33af0bd9110861692bbc4807139637');
INSERT INTO public.schedules VALUES ('8e588ad2-dc30-4bb5-8c1a-3ceda7da23f8', 'nightly', 'Nightly', '', '', 'DailySchedule', 'Europe/Berlin', '2100-01-01T02:30:00', NULL, true, false, 60, 0, 1, 4102450200, 1798940256.938982, 1798940256.938982, NULL, 4102450200, NULL);
INSERT INTO public.sources VALUES ('ff045c67fd88fb3771f988ad14b31540649a19e00b3076ff252d6614298a41e3', 'workflow Served {
    param([string] $Site = ''none'', [pscredential] $As, [switch] $Wait)
    $connection = Get-AutomationConnection -Name Cloud
    foreach ($round in 1, 2) {
        try {
            parallel {
                $workflow:told = Get-Greeting "$Site$env:SMA_JOB_ARRAY_INDEX"
                if ($Wait -and $round -eq 1) { Suspend-Workflow }
            }
            "$round $told $($connection.SubscriptionID) $($As.UserName)"
        }
        finally { Checkpoint-Workflow }
    }
}
');
INSERT INTO public.sources VALUES ('33a45835105e022423aad8b4b348bb87a5b4726ecbf2678ff4f69f1f5bb38e69', 'workflow Served { ''only a draft'' }');
INSERT INTO public.sources VALUES ('0d706ba3835b9255f2317026a893c3a97a118f271e0dbf9aa3b1236327b615ce', 'workflow Finished {
    ''Grüße''
    Write-Warning ''a warning''
    Checkpoint-Workflow
    [pscustomobject]@{ Name = ''web01''; Port = 443 }
}
');
INSERT INTO public.sources VALUES ('c6057e756d01a0243b46767bd90785fe8161fb929eb376f2237c4370701c5f60', '''giving up''
exit 3
');
INSERT INTO public.sources VALUES ('675d5d707908513f769125924b52d285524be475fa387732fc8b67a604dde127', 'workflow Loops {
    param([string[]] $Servers, [long] $Budget)
    $seen = [ordered]@{}
    $alias = $seen
    foreach ($server in $Servers) {
        for ($round = 1; $round -le 2; $round++) {
            $tries = 0
            do {
                $tries++
                $seen["$server/$round"] = $Budget + $tries
                "$server round $round try $tries"
                if ($server -eq ''bé'' -and $round -eq 1 -and $tries -eq 1) { Suspend-Workflow } else { Checkpoint-Workflow }
            } while ($tries -lt 2)
        }
    }
    "$($alias.Keys -join '' '') $($alias[''bé/1''].GetType().Name)"
}
');
INSERT INTO public.sources VALUES ('49054d3d54b23f59d05667c23442e766fe784c51269cc7e4faee05512a0c6f62', 'workflow Handlers {
    try {
        try {
            ''try''
            throw ''first''
        }
        catch {
            "caught $($_.Message)"
            Checkpoint-Workflow
            throw ''second''
        }
        finally {
            ''finally begins''
            Suspend-Workflow
            ''finally ends''
        }
    }
    catch { "caught $($_.Message)" }
}
');
INSERT INTO public.sources VALUES ('2b30ee9ca2d62f53509f2ed3d2724065bddf4733b945311642b6b40ed45cc447', 'workflow Parent {
    $results = foreach ($name in ''a'', ''b'', ''c'') { Child -Name $name }
    $results | ForEach-Object { "$($_.Name) $($_.Due.ToString(''yyyy-MM-dd'')) $($_.Cost)" }
}
');
INSERT INTO public.sources VALUES ('5a13325c786fa7a8cc74ee7d38e7c02cfa1d2b6063c9d813b5626425463dff14', 'workflow Child {
    param([string] $Name)
    [pscustomobject]@{ Name = "$Name before"; Due = [datetime] ''2020-02-29''; Cost = 1.10d }
    if ($Name -eq ''b'') { Suspend-Workflow }
    [pscustomobject]@{ Name = "$Name after"; Due = [datetime] ''2021-03-01''; Cost = 2.50d }
}
');
INSERT INTO public.sources VALUES ('cde3f4d99b8154970cb12aa7946bb4a6f78fbbc3c3930e5986011ab26c0fae6b', 'workflow Branches {
    $done = @()
    parallel {
        $workflow:done += ''quick''
        sequence {
            Suspend-Workflow -Label approval
            $workflow:done += ''approved''
        }
        foreach -parallel -ThrottleLimit 2 ($number in 1..4) {
            if ($number -eq 2) { Suspend-Workflow -Label second }
            $workflow:done += "item $number"
        }
    }
    ($done | Sort-Object) -join '', ''
}
');
INSERT INTO public.sources VALUES ('3642d72eb8e5069419cd543aa91a997c7e28cf844a39d995731096e5b69ef48d', 'workflow Secrets {
    $token = Get-AutomationVariable -Name Token
    $credential = New-Object pscredential ''ada'', (ConvertTo-SecureString ''open sesame'' -AsPlainText -Force)
    Suspend-Workflow
    "$token has $($token.Length) characters, and the password $($credential.GetNetworkCredential().Password.Length)"
    (Get-AutomationVariable -Name Limits).Retries + 1
}
');
INSERT INTO public.sources VALUES ('f676d2c584108d71fc9da8f60bc35d17340008ff1c47eb777de55b4e87033e2a', 'workflow Thrown {
    ''before the checkpoint''
    Checkpoint-Workflow
    ''after the checkpoint''
    if ($env:FIRST_ATTEMPT) { throw ''not yet'' }
    ''mended''
}
');
INSERT INTO public.sources VALUES ('856a122ba3b04d1e3e61cc82bdec6e2313ba63fb37fefb7600ca3776423502b9', 'workflow Crashed {
    foreach ($step in 1..3) {
        "step $step"
        while ($step -eq 2 -and $env:FIRST_ATTEMPT) { Start-Sleep -Milliseconds 50 }
        Checkpoint-Workflow
    }
}
');
INSERT INTO public.tallies VALUES ('0543568b-1873-41d2-a5e4-f1631e8fb6de', 'Completed', 'worker example', 1, 1798940258.3499982);
INSERT INTO public.users VALUES ('ada', 'ada', 'operator', '$argon2id$v=19$m=19456,t=2,p=1$CYXcgObLMXs9vFHwWuYD/Q$0vp4MBtcRnLGzynzpeDFrXLk9o1RuI/qzjSHPOGgCyo', 1798940257.1739838);
INSERT INTO public.variables VALUES ('greeting', '7d81491e-a93e-44a5-9682-a710a18eb373', 'Greeting', 'A plain one', false, 1798940255.11799, 1798940255.11799, '\x61f00cfb75c6e50c2a71336a6b64a67fedf469afa0997947edd99bdbc1b4f055fbef67a605426553108a7e');
INSERT INTO public.variables VALUES ('limits', '0a2c5294-a6a7-4209-9b03-0afc486d1d03', 'Limits', '', false, 1798940255.1249907, 1798940255.1249907, '\x61f00cfbdb0ca7200d3a0396be3c3974ba2bcdaf2c35604d7e9c5971050e8d974a44d30e68cfc76fa0ffd4f1d5fe4f6ba2db2b78b37b8e6033cc5bfa8b3ab6a57d51680de0d37cdcc5e523a183c319592c55cd4d21db12f4d091a24ed221b50caf80681ccfe16c1e68c57cd23f0c26bad82234ef7ccf32c4c66a02aaa8d1264be275dccbedbe88321882b6cfffe6470e42a7d8c4fa50c794b63b56db701e9de0e5216627fdb789d2b75357d1f39b768cd5c1e2469dae4b75f839cc7ef9c46b056ebb19d72dabd3a9ee253b706d267d1b58b74b167b5174bd738307c2eefcf472da2de9872a149ea5e1fc7e70ca63');
INSERT INTO public.variables VALUES ('token', '8839fdb1-2a35-4429-b8b2-16fec34efd6a', 'Token', '', true, 1798940255.1270022, 1798940255.1270022, '\x61f00cfb120637dec4723acb271d4f5eb6012b9656beb7663b573644c1933654027201fe2bd63d4b30c3215065f43bcd8e3205010a');
INSERT INTO public.webhooks VALUES ('87c5a4bc6c834a099e6e361480f7699e', 'hook', 'Hook', '81eeb0a88c30563f3b78166d96127e603fdd65f5d0ec9aa62af4ee5f98c1271e', '', '0543568b-1873-41d2-a5e4-f1631e8fb6de', true, 1798940257.3800178, 1830476257.3800178, NULL, '\x61f00cfb8ecd539b19288345fcbbaf708eb75f9982950862fcc9dac83a982e6915b2f7e47eabd6718374f90a49fa485c63679febf313697e0d87b8bfc08ee509284f7e8ca799ce15f070843cb1c662c97225e254463ce051ea24a048041e6c37f7e7640d4a2f2f0681ccd2587e5cd5083700695856aedd8bc4ae6846b28db20d');
SELECT pg_catalog.setval('public.audit_number_seq', 3, true);
SELECT pg_catalog.setval('public.events_number_seq', 69, true);
SELECT pg_catalog.setval('public.failures_number_seq', 1, false);
SELECT pg_catalog.setval('public.jobs_number_seq', 15, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (job, number);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.certificates
    ADD CONSTRAINT certificates_pkey PRIMARY KEY (folded_name);
ALTER TABLE ONLY public.chunks
    ADD CONSTRAINT chunks_pkey PRIMARY KEY (slot);
ALTER TABLE ONLY public.configuration
    ADD CONSTRAINT configuration_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.connection_types
    ADD CONSTRAINT connection_types_pkey PRIMARY KEY (folded_name);
ALTER TABLE ONLY public.connections
    ADD CONSTRAINT connections_pkey PRIMARY KEY (folded_name);
ALTER TABLE ONLY public.credentials
    ADD CONSTRAINT credentials_pkey PRIMARY KEY (folded_name);
ALTER TABLE ONLY public.dependencies
    ADD CONSTRAINT dependencies_pkey PRIMARY KEY (prerequisite, dependent);
ALTER TABLE ONLY public.deployment
    ADD CONSTRAINT deployment_pkey PRIMARY KEY (folded_name);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.failures
    ADD CONSTRAINT failures_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.job_inputs
    ADD CONSTRAINT job_inputs_pkey PRIMARY KEY (job);
ALTER TABLE ONLY public.job_modules
    ADD CONSTRAINT job_modules_pkey PRIMARY KEY (job, folded_name);
ALTER TABLE ONLY public.job_sources
    ADD CONSTRAINT job_sources_pkey PRIMARY KEY (job, place);
ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.key_ids
    ADD CONSTRAINT key_ids_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.module_parts
    ADD CONSTRAINT module_parts_pkey PRIMARY KEY (digest, place);
ALTER TABLE ONLY public.modules
    ADD CONSTRAINT modules_pkey PRIMARY KEY (folded_name);
ALTER TABLE ONLY public.output
    ADD CONSTRAINT output_pkey PRIMARY KEY (slot);
ALTER TABLE ONLY public.passes
    ADD CONSTRAINT passes_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (writer);
ALTER TABLE ONLY public.runbook_versions
    ADD CONSTRAINT runbook_versions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.runbooks
    ADD CONSTRAINT runbooks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.schedule_links
    ADD CONSTRAINT schedule_links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.schedule_runs
    ADD CONSTRAINT schedule_runs_pkey PRIMARY KEY (schedule_id, serial, place);
ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.tallies
    ADD CONSTRAINT tallies_pkey PRIMARY KEY (runbook_id, state, writer);
ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (folded_name);
ALTER TABLE ONLY public.variables
    ADD CONSTRAINT variables_pkey PRIMARY KEY (folded_name);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (owner);
CREATE INDEX audit_by_time ON public.audit USING btree ("time");
CREATE INDEX events_by_job ON public.events USING btree (job, number);
CREATE INDEX job_modules_by_digest ON public.job_modules USING btree (digest);
CREATE INDEX job_sources_by_digest ON public.job_sources USING btree (digest);
CREATE INDEX jobs_by_context ON public.jobs USING btree (context_id, number) WHERE (context_id IS NOT NULL);
CREATE INDEX jobs_by_creation ON public.jobs USING btree (created_at);
CREATE UNIQUE INDEX jobs_by_id ON public.jobs USING btree (id);
CREATE INDEX jobs_by_parent ON public.jobs USING btree (parent, number) WHERE (parent IS NOT NULL);
CREATE INDEX jobs_by_runbook ON public.jobs USING btree (folded_name, number);
CREATE INDEX jobs_by_start ON public.jobs USING btree (started_at) WHERE (started_at IS NOT NULL);
CREATE INDEX jobs_by_state ON public.jobs USING btree (state, number);
CREATE INDEX limited_runbooks ON public.runbooks USING btree (id) WHERE (concurrency IS NOT NULL);
CREATE INDEX links_by_runbook ON public.schedule_links USING btree (runbook_id);
CREATE UNIQUE INDEX links_by_schedule ON public.schedule_links USING btree (schedule_id, runbook_id);
CREATE INDEX passes_by_holder ON public.passes USING btree (holder);
CREATE INDEX queue ON public.jobs USING btree (lane, pinned_to, queued_at, number) WHERE ((state = 'Queued'::text) AND (NOT foreground));
CREATE UNIQUE INDEX runbooks_by_name ON public.runbooks USING btree (folded_name);
CREATE UNIQUE INDEX schedules_by_name ON public.schedules USING btree (folded_name);
CREATE INDEX schedules_by_next_run ON public.schedules USING btree (next_run);
CREATE INDEX unannounced_endings ON public.jobs USING btree (number) WHERE (awaited AND (ended_at IS NOT NULL));
CREATE INDEX unfinished_children ON public.jobs USING btree (started_by) WHERE ((started_by IS NOT NULL) AND (ended_at IS NULL));
CREATE INDEX unfinished_runs ON public.jobs USING btree (context_id, state) WHERE ((context_id IS NOT NULL) AND (ended_at IS NULL));
CREATE INDEX unowned_jobs ON public.jobs USING btree (folded_name, state, number) WHERE (owner IS NULL);
CREATE INDEX versions_by_digest ON public.runbook_versions USING btree (digest);
CREATE UNIQUE INDEX versions_by_runbook ON public.runbook_versions USING btree (runbook_id, number);
CREATE UNIQUE INDEX webhooks_by_name ON public.webhooks USING btree (folded_name);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_job_fkey FOREIGN KEY (job) REFERENCES public.jobs(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_job_fkey FOREIGN KEY (job) REFERENCES public.jobs(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.job_inputs
    ADD CONSTRAINT job_inputs_job_fkey FOREIGN KEY (job) REFERENCES public.jobs(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.job_modules
    ADD CONSTRAINT job_modules_job_fkey FOREIGN KEY (job) REFERENCES public.jobs(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.job_sources
    ADD CONSTRAINT job_sources_digest_fkey FOREIGN KEY (digest) REFERENCES public.sources(digest);
ALTER TABLE ONLY public.job_sources
    ADD CONSTRAINT job_sources_job_fkey FOREIGN KEY (job) REFERENCES public.jobs(number) ON DELETE CASCADE;
ALTER TABLE ONLY public.passes
    ADD CONSTRAINT passes_holder_fkey FOREIGN KEY (holder) REFERENCES public.users(folded_name) ON DELETE CASCADE;
ALTER TABLE ONLY public.runbook_versions
    ADD CONSTRAINT runbook_versions_digest_fkey FOREIGN KEY (digest) REFERENCES public.sources(digest);
ALTER TABLE ONLY public.runbook_versions
    ADD CONSTRAINT runbook_versions_runbook_id_fkey FOREIGN KEY (runbook_id) REFERENCES public.runbooks(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.schedule_links
    ADD CONSTRAINT schedule_links_runbook_id_fkey FOREIGN KEY (runbook_id) REFERENCES public.runbooks(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.schedule_links
    ADD CONSTRAINT schedule_links_schedule_id_fkey FOREIGN KEY (schedule_id) REFERENCES public.schedules(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.schedule_runs
    ADD CONSTRAINT schedule_runs_schedule_id_fkey FOREIGN KEY (schedule_id) REFERENCES public.schedules(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_runbook_id_fkey FOREIGN KEY (runbook_id) REFERENCES public.runbooks(id) ON DELETE CASCADE;
