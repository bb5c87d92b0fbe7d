#define JOB_LIMIT 8

struct job {
    int id;
    long size;
};

int job_run(struct job *job);
